import { lookAlong, type Client, type State } from '../../../client/index.js';
import { sub, wrapAngle } from '../../../client/math.js';
import { el } from '../../common/dom.js';
import { asKnown } from '../disguise.js';
import { isEnemy } from '../teams.js';
import { isShown, type Frame } from './frame.js';

/** The crosshair, and the signs of hitting and being hit. */
export class Reticle {
  private readonly crosshair = el('div', 'crosshair');
  private readonly hitMark = el('div', 'hit-mark');
  private readonly threat = el('div', 'threat');
  private readonly wound = el('div', 'wound');
  private readonly aim = el('div', 'aim', this.crosshair, this.hitMark);
  readonly element = el('div', 'reticle', this.wound, this.threat, this.aim);
  private threatYaw = 0;
  private health = 0;

  constructor(client: Client) {
    client.on('state', (state) => this.feelShots(state, client.welcome?.seat));
  }

  kick(): void {
    this.crosshair.animate({ scale: [1.5, 1] }, 140);
  }

  update({ client, view, target, look, scheme, firing, crosshair }: Frame): void {
    const armed = view.pawn && view.you && view.pawn.health !== 0 && view.weaponOf(view.pawn);
    const aims = armed && (scheme.means.posture !== 'driving' || firing);
    // Under a camera that the mission has placed, it is also the cursor.
    this.crosshair.hidden = !crosshair || !(aims || scheme.means.points);
    const seen = target && isShown(client, target) ? asKnown(target, client, view) : null;
    this.crosshair.classList.toggle('enemy', seen !== null && isEnemy(client, seen));
    const [x, y] = crosshair ?? [0, 0];
    this.aim.style.translate = `${(x * 50).toFixed(2)}% ${(-y * 50).toFixed(2)}%`;
    this.threat.style.rotate = `${wrapAngle(look[0] - this.threatYaw).toFixed(2)}rad`;
  }

  private feelShots({ entities, shots }: State, seat: number | undefined): void {
    const pawn = entities.find((entity) => entity.seat === seat);
    if (!pawn) return;
    if (pawn.health !== undefined && pawn.health < this.health) this.wound.animate({ opacity: [1, 0] }, 600);
    this.health = pawn.health ?? 0;
    for (const { by, hit, from, to } of shots) {
      const victim = entities.find(({ id }) => id === hit);
      if (by === pawn.id && victim?.health !== undefined) {
        this.hitMark.classList.toggle('kill', victim.health === 0);
        this.hitMark.animate({ opacity: [1, 1, 0], scale: [1.4, 1, 1] }, victim.health === 0 ? 500 : 260);
      } else if (hit === pawn.id || hit === pawn.parent) {
        [this.threatYaw] = lookAlong(sub(from, to));
        this.threat.animate({ opacity: [1, 1, 0] }, 1100);
      }
    }
  }
}
