import { addScaled, distance, length, sub, type Rotation, type Vec3 } from '../math.js';
import { about, lerpPose, type Pose, type PoseKey, type Poses } from '../pose.js';
import { turned } from '../rotation.js';

/** Where something would be shown without prediction. Undefined if there is no such pose to blend with. */
export type Interpolated = (key: PoseKey) => Pose | undefined;

interface Track {
  /** The last predicted pose, with its error, and when that was. */
  pose: Pose;
  at: number;
  /** What is still shown of earlier jumps. */
  error: { position: Vec3; turn: [from: Rotation, to: Rotation]; pivot: Vec3 | undefined; at: number };
  isPredicted: boolean;
}

/** An error fades by 1/e in this time. */
const FADE_MS = 100;
/** What is no longer predicted must lose its lead over the others. Any faster, and it would be seen going backwards. */
const FALL_BACK_MS = 400;
/** A larger jump is a teleport, and is shown as one. */
const SNAP_METRES = 5;
/** The most that a prediction leads by on a playable link. The way travelled in it is no teleport. */
const LEAD_S = 0.5;

/**
 * Hides the jumps of predicted poses: when a state corrects one, and when something starts or stops being predicted.
 *
 * Everything fades at one rate, so a rider and its platform that are corrected alike stay together.
 */
export class Smoother {
  private readonly tracks = new Map<PoseKey, Track>();

  /** The poses to show in place of the interpolated ones. `restarted` says that a state has moved the prediction. */
  show(predicted: Poses, interpolated: Interpolated, now: number, restarted = false): Poses {
    const shown: Poses = new Map();
    for (const [key, pose] of predicted) {
      const track = this.tracks.get(key);
      let error: Track['error'];
      if (track?.isPredicted) {
        error = restarted ? errorBetween(track.pose, pose, SNAP_METRES, now) : track.error;
      } else {
        const from = (track && fallingBack(track, interpolated(key), now)) ?? interpolated(key) ?? pose;
        error = errorBetween(from, pose, handoverMetres(pose), now);
      }
      const smoothed = withError(pose, error, now);
      this.tracks.set(key, { pose: smoothed, at: now, error, isPredicted: true });
      shown.set(key, smoothed);
    }
    for (const [key, track] of this.tracks) {
      if (predicted.has(key)) continue;
      track.isPredicted = false;
      const pose = fallingBack(track, interpolated(key), now);
      if (pose) shown.set(key, pose);
      else this.tracks.delete(key);
    }
    return shown;
  }
}

const handoverMetres = ({ velocity }: Pose) => SNAP_METRES + length(velocity) * LEAD_S;

function errorBetween(shown: Pose, predicted: Pose, mostMetres: number, now: number): Track['error'] {
  const comparable = about(shown, predicted.pivot);
  const from = distance(comparable.position, predicted.position) < mostMetres ? comparable : predicted;
  const position = sub(from.position, predicted.position);
  return { position, turn: [predicted.rotation, from.rotation], pivot: from.pivot, at: now };
}

function withError(pose: Pose, error: Track['error'], now: number): Pose {
  const left = Math.exp((error.at - now) / FADE_MS);
  return {
    ...pose,
    position: addScaled(pose.position, error.position, left),
    rotation: turned(pose.rotation, ...error.turn, left),
    pivot: pose.pivot ?? error.pivot,
  };
}

/** Glides on from the last predicted pose, and eases from there to `goal`. Undefined once it has arrived. */
function fallingBack({ pose, at }: Track, goal: Pose | undefined, now: number): Pose | undefined {
  const share = (now - at) / FALL_BACK_MS;
  const position = addScaled(pose.position, pose.velocity, (now - at) / 1000);
  if (!goal || share >= 1 || distance(position, goal.position) >= handoverMetres(pose)) return undefined;
  return lerpPose({ ...pose, position }, goal, share * share * (3 - 2 * share));
}
