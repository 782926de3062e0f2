import { TICKS_PER_SECOND, type CarriedWeapon, type OwnGear } from '../../../client/index.js';
import { clamp } from '../../../client/math.js';
import { el, fill, onChange, setText, withRole } from '../../common/dom.js';
import { scoreName } from '../../common/words.js';
import { controlName } from '../input/key-names.js';
import type { Frame } from './frame.js';
import { Gauge } from './gauge.js';

/** The weapon in hand with its ammunition, and the others. A lone weapon that never runs out needs no words. */
export class Arms {
  private readonly name = el('span', 'eyebrow');
  private readonly rounds = el('strong');
  private readonly spare = el('span', 'dim');
  private readonly reload = new Gauge('progressbar');
  private readonly others = el('ul', 'holstered');
  private readonly ammo = el('span', 'ammo', this.rounds, this.spare);
  readonly element = withRole('group', el('div', 'arms', this.name, this.ammo, this.reload.element, this.others));
  private readonly showOthers = onChange((rows: { key: string; name: string }[]) =>
    fill(this.others, ...rows.map(({ key, name }) => el('li', '', key && el('kbd', '', key), name))),
  );

  constructor() {
    this.element.ariaLabel = 'Weapon';
  }

  update({ client, view, scheme, device }: Frame): void {
    const { weapons, selected, reloadedTick } = client.gear;
    const held = weapons[selected];
    const rounds = held ? roundsOf(held) : null;
    this.element.hidden = !held || !view.pawn || view.pawn.health === 0 || (rounds === null && weapons.length < 2);
    if (!held || this.element.hidden) return;
    const leftS = ((reloadedTick ?? 0) - (client.state?.tick ?? 0)) / TICKS_PER_SECOND;
    const reloadS = client.welcome?.scene.kinds.weapons[held.name]?.reloadS ?? 1;
    setText(this.name, reloadedTick === null ? scoreName(held.name) : 'Reloading');
    setText(this.rounds, String(rounds ?? ''));
    setText(this.spare, held.loaded === null ? '' : ` / ${held.spare ?? '∞'}`);
    this.element.classList.toggle('empty', rounds === 0);
    this.reload.element.hidden = reloadedTick === null;
    this.reload.set(clamp(1 - leftS / reloadS, 0, 1), 'Reloading');
    const rows = weapons.map(({ name }, index) => ({
      key: controlName(device, scheme.binding(`weapon ${index + 1}`)),
      name: scoreName(name),
    }));
    this.showOthers(rows.toSpliced(selected, 1));
  }
}

/** The shots that it has ready. Null if they never run out. */
const roundsOf = ({ loaded, spare }: CarriedWeapon) => loaded ?? spare;

export function isLoaded({ weapons, selected, reloadedTick }: OwnGear): boolean {
  const held = weapons[selected];
  return held !== undefined && reloadedTick === null && roundsOf(held) !== 0;
}
