import { MathUtils } from 'three';
import { directionOf, type Camera, type Look, type ShownEntity, type Vec3 } from '../../../client/index.js';
import { addScaled, length, normalize, scale } from '../../../client/math.js';
import { clearance, fovFor, lookingAt, stepBack, USUAL_FOV, WIDEST_FOV, type Pose } from './pose.js';
import { headOf, type Take } from './take.js';

const { damp } = MathUtils;

/** The shares of the mission's tilt that are tried, in turn, for one that sees the player. */
const TILT_SHARES = [1, 0.66, 0.33, 0];
/** Per second: quickly over a wall, and slowly back, so that a row of posts doesn't rock the picture. */
const TILTING = { steeper: 6, back: 1.5 };
/** A following camera comes no nearer than this, wall or not. */
const NEAREST_M = 1;

type Mode<Name extends Camera['mode']> = Extract<Camera, { mode: Name }>;

/** The cameras that the mission places, and that the player can't turn. */
export class PlacedCamera {
  private tiltShare = 1;
  private boom = Infinity;

  /** Null for another sort of camera, or while its target is gone. */
  update(camera: Camera | undefined, subject: ShownEntity | null, take: Take): Pose | null {
    if (camera?.mode !== 'above') this.tiltShare = 1;
    if (camera?.mode !== 'following') this.boom = Infinity;
    if (camera?.mode === 'above') return subject && this.above(camera, subject, take);
    if (camera?.mode === 'following') return this.following(camera, take);
    if (camera?.mode !== 'fixed') return null;
    const target = take.view.placeOf(camera.target);
    return target && lookingAt(camera.position, target, fovFor(take.aspect, USUAL_FOV, WIDEST_FOV));
  }

  /** A wall in the way makes it look down more steeply, and a roof is cut away. */
  private above({ distance, tilt, yaw }: Mode<'above'>, subject: ShownEntity, take: Take): Pose {
    const { view, aspect, seconds } = take;
    const boom = distance * stepBack(aspect);
    const lookAt = (share: number): Look => [yaw, tilt * share - Math.PI / 2];
    const backFrom = (look: Look): Vec3 => scale(directionOf(look), -1);
    const head = headOf(subject, view);
    const roomAt = (share: number) => clearance(view, head, backFrom(lookAt(share)), boom);

    const clear = TILT_SHARES.find((share) => roomAt(share) >= boom);
    const wanted = clear ?? 0;
    this.tiltShare = damp(this.tiltShare, wanted, wanted < this.tiltShare ? TILTING.steeper : TILTING.back, seconds);
    const look = lookAt(this.tiltShare);
    const pose = { position: addScaled(head, backFrom(look), boom), look, fov: fovFor(aspect), focus: boom };
    return clear === undefined ? { ...pose, cutaway: boom - Math.max(roomAt(0), 0.1) } : pose;
  }

  private following({ entity, offset }: Mode<'following'>, { view, aspect, seconds }: Take): Pose | null {
    const target = view.entity(entity);
    if (!target) return null;
    const [center, back] = [view.centerOf(target), normalize(offset)];
    const room = Math.max(NEAREST_M, clearance(view, center, back, length(offset) * stepBack(aspect)));
    this.boom = this.boom >= room ? room : damp(this.boom, room, 5, seconds);
    return lookingAt(addScaled(center, back, this.boom), center, fovFor(aspect));
  }
}
