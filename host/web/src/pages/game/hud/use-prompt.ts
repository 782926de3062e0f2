import type { Client } from '../../../client/index.js';
import { el, fill, onChange } from '../../common/dom.js';
import { controlName } from '../input/key-names.js';
import type { Frame } from './frame.js';
import { Gauge } from './gauge.js';

/** What `use` would do, and how far holding it has got; or how to right an overturned car. */
export class UsePrompt {
  readonly element = el('div', 'prompt');
  private readonly progress = new Gauge('progressbar');
  private readonly show = onChange((words: { control: string; text: string; held: boolean } | null) => {
    if (!words) fill(this.element);
    else {
      const { control, text, held } = words;
      fill(this.element, held && 'Hold ', control && el('kbd', '', control), text, held && this.progress.element);
    }
  });

  update({ client, scheme, device }: Frame): void {
    const { overturned } = scheme.means;
    const text = overturned ? 'Right the car' : promptOf(client);
    const held = !overturned && (client.usable?.holdS ?? 0) > 0;
    const control = controlName(device, scheme.binding(overturned ? 'jump' : 'use'));
    this.show(text === null ? null : { control, text, held });
    this.progress.set(client.state?.own.useProgress ?? 0, text ?? '');
  }
}

function promptOf({ usable, state }: Client): string | null {
  if (!usable) return null;
  if (usable.verb === 'enter') return 'Get in';
  return state?.entities.find(({ id }) => id === usable.entity)?.prompt ?? null;
}
