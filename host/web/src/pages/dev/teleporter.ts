import { button, el, fill, onChange, setText, withRole } from '../common/dom.js';
import { isInPlay, type Command, type Marker, type Status } from './status.js';

/** Puts the author's pawn at one of the map's markers. */
export class Teleporter {
  private readonly choice = Object.assign(el('select'), { ariaLabel: 'Marker' });
  private readonly go = button('Teleport', '', () => void this.teleport());
  private readonly trouble = withRole('alert', el('p', 'bad'));
  readonly element = el(
    'section',
    'teleporter',
    el('h2', 'eyebrow', 'Markers'),
    el('div', 'actions', this.choice, this.go),
    this.trouble,
  );

  private readonly showMarkers = onChange((markers: Marker[]) => {
    const chosen = this.choice.value;
    fill(this.choice, ...markers.flatMap((marker) => optionsOf(marker, chosen)));
    this.element.hidden = markers.length === 0;
  });
  private readonly noteRoom = onChange<string | null>(() => setText(this.trouble, ''));

  constructor(private readonly command: Command) {
    this.showMarkers([]);
  }

  update(status: Status): void {
    this.showMarkers(status.markers);
    this.noteRoom(status.joinUrl);
    this.go.disabled = !isInPlay(status);
  }

  private async teleport(): Promise<void> {
    setText(this.trouble, await this.command('POST', 'dev/teleport', JSON.parse(this.choice.value) as object));
  }
}

/** Each option's value is the request that leads there. */
function optionsOf({ name, count }: Marker, chosen: string): HTMLOptionElement[] {
  return Array.from({ length: count }, (_, index) => {
    const value = JSON.stringify({ marker: name, index });
    return new Option(count === 1 ? name : `${name} (${index + 1} of ${count})`, value, false, value === chosen);
  });
}
