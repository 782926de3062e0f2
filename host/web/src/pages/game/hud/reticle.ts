import { lookAlong, type Client, type ShownEntity, type State, type View } from '../../../client/index.js';
import { clamp, length, perAxis, quatOf, sub, unrotate, wrapAngle } from '../../../client/math.js';
import { el, fill, onChange } from '../../common/dom.js';
import { controlName } from '../input/legend.js';
import { isEnemy, type Frame } from './frame.js';

/** The crosshair, the signs of hitting and being hit, and what `use` would do. */
export class Reticle {
  private readonly crosshair = el('div', 'crosshair');
  private readonly hitMark = el('div', 'hit-mark');
  private readonly threat = el('div', 'threat');
  private readonly wound = el('div', 'wound');
  private readonly prompt = el('div', 'prompt');
  readonly element = el('div', 'reticle', this.wound, this.threat, this.crosshair, this.hitMark, this.prompt);
  private readonly showPrompt = onChange((words: [control: string, text: string] | null) =>
    fill(this.prompt, words && el('kbd', '', words[0]), words?.[1]),
  );
  private threatYaw = 0;
  private health = 0;

  constructor(client: Client) {
    client.on('state', (state) => this.feelShots(state, client.welcome?.seat));
  }

  kick(): void {
    this.crosshair.animate({ scale: [1.5, 1] }, 140);
  }

  update({ client, view, target, look, device, driving, firing }: Frame): void {
    const armed = view.pawn && view.you && view.pawn.health !== 0 && view.weaponOf(view.pawn);
    this.crosshair.hidden = !armed || (driving && !firing);
    this.crosshair.classList.toggle('enemy', target !== null && isEnemy(client, target));
    this.threat.style.rotate = `${wrapAngle(look[0] - this.threatYaw).toFixed(2)}rad`;
    const reach = client.welcome?.scene.movement.useReach ?? 0;
    const text = client.state?.own.held ? null : promptNear(view, reach);
    this.showPrompt(text === null ? null : [controlName(device, 'use'), text]);
  }

  private feelShots({ entities, shots }: State, seat: number | undefined): void {
    const pawn = entities.find((entity) => entity.seat === seat);
    if (!pawn) return;
    if ((pawn.health ?? 0) < this.health) this.wound.animate({ opacity: [1, 0] }, 600);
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

function promptNear(view: View, reach: number): string | null {
  const { pawn } = view;
  if (!pawn || pawn !== view.you || pawn.parent !== undefined || pawn.health === 0) return null;
  let [nearest, text] = [reach, null as string | null];
  for (const entity of view.entities) {
    const kind = view.kindOf(entity);
    const offer = entity.prompt ?? (kind?.is === 'car' && hasPlace(entity, kind.places, view) ? 'Get in' : null);
    if (offer === null || !kind || entity.parent !== undefined) continue;
    const local = unrotate(quatOf(entity.rotation), sub(view.centerOf(pawn), view.centerOf(entity)));
    const gap = length(perAxis((i) => local[i] - clamp(local[i], -kind.size[i] / 2, kind.size[i] / 2)));
    if (gap <= nearest) [nearest, text] = [gap, offer];
  }
  return text;
}

function hasPlace(car: ShownEntity, places: number, view: View): boolean {
  const riders = view.entities.filter(({ parent, place }) => parent === car.id && place !== undefined);
  return car.health !== 0 && riders.length < places;
}
