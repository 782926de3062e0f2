import { MathUtils } from 'three';
import type { Vec3 } from '../../../client/index.js';
import { TAU } from '../../../client/math.js';
import { el } from '../../common/dom.js';
import { asKnown } from '../disguise.js';
import { isEnemy, isTeammate } from '../teams.js';
import type { FloorPlan } from './floor-plan.js';
import { isShown, type Frame } from './frame.js';
import type { PlacedPing } from './pings.js';

const PIXELS = 288;
const RIM = PIXELS / 2 - 14;
const RANGE_M = { onFoot: 45, inCar: 95 };

/** The map round the player, turned so that ahead is up. */
export class Minimap {
  readonly element = Object.assign(el('canvas', 'minimap'), { width: PIXELS, height: PIXELS });
  plan: FloorPlan | null = null;
  private readonly pen = this.element.getContext('2d');
  private range = RANGE_M.onFoot;

  update(frame: Frame, pings: PlacedPing[]): void {
    const { pen, plan } = this;
    const { client, view, subject, look, palette } = frame;
    this.element.hidden = !subject;
    if (!pen || !plan || !subject) return;
    const sideM = plan.image.width / plan.pixelsPerMetre;
    const usual = view.kindOf(subject)?.is === 'car' ? RANGE_M.inCar : RANGE_M.onFoot;
    // A small map fills it.
    this.range = MathUtils.lerp(this.range, Math.min(usual, sideM * 0.75), 0.08);
    const zoom = PIXELS / 2 / this.range;
    const [x, , z] = subject.position;
    /** Pixels from the middle. What is pinned stays on the rim when it is further. */
    const spot = (position: Vec3, pinned: boolean): [number, number] => {
      const [right, down] = [(position[0] - x) * zoom, (position[2] - z) * zoom];
      const share = pinned ? Math.min(1, RIM / Math.hypot(right, down)) : 1;
      return [right * share, down * share];
    };

    pen.resetTransform();
    pen.clearRect(0, 0, PIXELS, PIXELS);
    pen.translate(PIXELS / 2, PIXELS / 2);
    pen.rotate(look[0]);
    const side = sideM * zoom;
    pen.drawImage(plan.image, ...spot([plan.origin.x, 0, plan.origin.z], false), side, side);
    pen.lineWidth = 2.5;
    pen.strokeStyle = '#0d121b';
    for (const { position, radius, color } of frame.markers) {
      disc(pen, spot(position, false), radius * zoom, `${color}44`);
      disc(pen, spot(position, true), 9, color);
      pen.stroke();
    }
    for (const actual of view.entities) {
      if (!isShown(client, actual)) continue;
      const entity = asKnown(actual, client, view);
      const kind = view.kindOf(entity);
      const scenery = kind?.is === 'prop' && kind.solid;
      if (entity.id === subject.id || entity.health === 0 || entity.parent === subject.id || scenery) continue;
      const teammate = entity.seat !== undefined && isTeammate(client, entity);
      const color = palette.entity(entity, kind);
      if (kind?.is === 'car') outline(pen, spot(entity.position, false), entity.rotation[0], CAR, color);
      else if (isEnemy(client, entity)) outline(pen, spot(entity.position, false), look[0], DIAMOND, color);
      else disc(pen, spot(entity.position, teammate), entity.seat === undefined ? 5.5 : 7, color);
      pen.stroke();
    }
    outline(pen, [0, 0], subject.rotation[0], ARROW, '#fff');
    pen.stroke();
    for (const ping of pings) markPing(pen, spot(ping.position, true), ping);
    markNorth(pen, look[0]);
  }
}

type Outline = [x: number, y: number][];
// prettier-ignore
const CAR: Outline = [[-4, -8], [4, -8], [4, 8], [-4, 8]];
// prettier-ignore
const ARROW: Outline = [[0, -13], [10, 11], [0, 5], [-10, 11]];
/** Enemies differ from friends by more than their colour. */
// prettier-ignore
const DIAMOND: Outline = [[0, -9], [9, 0], [0, 9], [-9, 0]];

function markPing(pen: CanvasRenderingContext2D, at: [number, number], { color, opacity, ripple }: PlacedPing): void {
  pen.save();
  pen.globalAlpha = opacity;
  disc(pen, at, 7, color);
  pen.stroke();
  pen.beginPath();
  pen.arc(...at, 13 + 14 * ripple, 0, TAU);
  Object.assign(pen, { strokeStyle: color, lineWidth: 5, globalAlpha: opacity * (1 - ripple) });
  pen.stroke();
  pen.restore();
}

/** North is -z. */
function markNorth(pen: CanvasRenderingContext2D, yaw: number): void {
  pen.translate(0, -RIM);
  pen.rotate(-yaw);
  disc(pen, [0, 0], 14, '#0d121b');
  Object.assign(pen, { fillStyle: '#fff', font: 'bold 20px sans-serif', textAlign: 'center', textBaseline: 'middle' });
  pen.fillText('N', 0, 1);
}

function disc(pen: CanvasRenderingContext2D, at: [number, number], radius: number, color: string): void {
  pen.beginPath();
  pen.arc(...at, Math.max(0, radius), 0, TAU);
  pen.fillStyle = color;
  pen.fill();
}

function outline(pen: CanvasRenderingContext2D, at: [number, number], yaw: number, shape: Outline, color: string) {
  pen.save();
  pen.translate(...at);
  pen.rotate(-yaw);
  pen.beginPath();
  for (const corner of shape) pen.lineTo(...corner);
  pen.closePath();
  pen.restore();
  pen.fillStyle = color;
  pen.fill();
}
