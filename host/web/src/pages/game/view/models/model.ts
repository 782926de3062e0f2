import * as THREE from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import type { Kind } from '../../../../client/index.js';
import { lineageOf, meshesOf } from '../gltf.js';
import { Animator } from './animator.js';
import { findLimbs, type Limbs } from './limbs.js';
import { mountWheels, type ModelWheel } from './model-wheels.js';
import { Puppet } from './puppet.js';
import { Repertoire } from './repertoire.js';
import { rigOf, wearsTeamColor, type Rig } from './rig.js';
import { targetOf } from './root-motion.js';

/** How many moments of a walk are tried for the one that looks most like standing. */
const STILL_SAMPLES = 12;

/** One moment of a clip. */
export interface Still {
  clip: THREE.AnimationClip;
  time: number;
}

/** One of the mission's model files, made ready to be copied for each entity of one kind. Throws if it is unfit. */
export class Model {
  readonly repertoire: Repertoire;
  readonly limbs: Limbs;
  readonly wheels: ModelWheel[];
  /** What a person without an idle clip stands in, rather than with its arms out as it was modelled. */
  readonly standing: Still | undefined;
  /** Metres to each of the file's units. */
  readonly scale: number;
  /** How high a person's head is in its sitting clip, in metres, if it has one. */
  readonly sittingHeight: number | undefined;
  /** With pieces that wear the entity's colour, a tint colours only those. */
  readonly hasTeamColor: boolean;
  /** The farthest that it reaches from its entity's position, in metres. */
  readonly radius: number;
  private readonly template: THREE.Object3D;
  private readonly rig: Rig;
  /** The nodes that move, or that a vertex follows, and their ancestors. */
  private readonly needed: Set<THREE.Object3D>;
  /** The point of the file that is put on the middle of the entity's underside. */
  private readonly foot: THREE.Vector3;
  private readonly underside: number;

  constructor(
    { scene, animations }: GLTF,
    readonly kind: Kind,
    rideHeight: number,
  ) {
    const template = (this.template = clone(scene));
    template.updateMatrixWorld(true);
    const isPerson = kind.is === 'person';
    const repertoire = (this.repertoire = new Repertoire(animations, template, kind));
    const idle = repertoire.for('idle')?.clip;
    const walk = (repertoire.for('walk') ?? repertoire.for('run'))?.clip;
    this.standing = isPerson && !idle && walk ? narrowest(template, walk) : undefined;

    // A rig may be of another size at rest than in its clips.
    const bounds = boundsOf(template, isPerson && idle ? { clip: idle, time: 0 } : this.standing);
    const extent = bounds.getSize(new THREE.Vector3());
    const [width, height, length] = kind.size;
    // A person's arms and a car's wheels stick out of the box that collides.
    const fit = {
      person: height / extent.y,
      car: length / extent.z,
      prop: Math.min(width / extent.x, height / extent.y, length / extent.z),
    }[kind.is];
    if (bounds.isEmpty() || !Number.isFinite(extent.length())) throw new Error('it has nothing to draw');
    this.scale = Number.isFinite(fit) ? fit : 1;
    this.radius = extent.length() * this.scale;
    this.underside = { person: 0, car: -height / 2 - rideHeight, prop: -height / 2 }[kind.is];
    this.foot = bounds.getCenter(new THREE.Vector3()).setY(bounds.min.y);
    // A rig turns about its origin, whatever a sword or a tail does to its box.
    const standsOnOrigin = bounds.containsPoint(new THREE.Vector3(0, bounds.min.y, 0));
    if (isPerson && animations.length > 0 && standsOnOrigin) this.foot.setX(0).setZ(0);

    const sit = isPerson ? repertoire.for('sit')?.clip : undefined;
    const sitting = sit && boundsOf(template, { clip: sit, time: sit.duration });
    this.sittingHeight = sitting && (sitting.max.y - this.foot.y) * this.scale;
    this.limbs = isPerson ? findLimbs(template) : { thighs: [] };
    this.wheels = kind.is === 'car' ? mountWheels(template, bounds) : [];
    this.hasTeamColor = meshesOf(template).some(wearsTeamColor);

    const { hand, freeHand, arm, thighs } = this.limbs;
    const tracks = [
      ...new Map(animations.flatMap(({ tracks }) => tracks.map((track) => [track.name, track]))).values(),
    ];
    const targetsOf = (some: THREE.KeyframeTrack[]) => some.flatMap((track) => targetOf(track, template) ?? []);
    const limbs = [hand, freeHand, arm, ...thighs].filter((limb) => limb !== undefined);
    const moving = new Set([...limbs, ...this.wheels.map(({ pivot }) => pivot), ...targetsOf(tracks)]);
    const morphing = new Set(targetsOf(tracks.filter(({ name }) => name.endsWith('.morphTargetInfluences'))));
    template.updateMatrixWorld(true);
    this.rig = rigOf(template, moving, morphing);
    this.needed = new Set([...moving, ...this.rig.joints.map(({ node }) => node)].flatMap(lineageOf));
    const isOutside = ({ node }: Rig['joints'][number]) => !lineageOf(node).includes(template);
    if (this.rig.joints.some(isOutside)) throw new Error('a bone of it is not in its scene');
  }

  /** A copy with joints of its own, and the holder that fits it to its kind. */
  copy(): { puppet: Puppet; holder: THREE.Object3D } {
    const puppet = new Puppet(this.rig, this.template, this.needed);
    const centered = new THREE.Group().add(puppet);
    centered.position.sub(this.foot);
    const holder = new THREE.Group().add(centered);
    holder.scale.setScalar(this.scale);
    holder.position.y = this.underside;
    // Models face +z, and yaw 0 faces -z.
    holder.rotation.y = Math.PI;
    return { puppet, holder };
  }
}

/** Of the vertices where they are drawn, which for a skinned mesh is up to its bones and not to its own node. */
function boundsOf(model: THREE.Object3D, pose: Still | undefined): THREE.Box3 {
  const posed = pose ? clone(model) : model;
  if (pose) new Animator(posed).play(pose.clip, pose.time, 0);
  posed.updateMatrixWorld(true);
  return new THREE.Box3().setFromObject(posed, true);
}

/** The moment of a walk at which the legs pass each other. */
function narrowest(model: THREE.Object3D, walk: THREE.AnimationClip): Still {
  const posed = clone(model);
  const animator = new Animator(posed);
  const samples = Array.from({ length: STILL_SAMPLES }, (_, sample) => {
    const time = (sample / STILL_SAMPLES) * walk.duration;
    animator.play(walk, time, 0);
    const joints = posed
      .getObjectsByProperty('isObject3D', true)
      .map((node) => node.getWorldPosition(new THREE.Vector3()));
    return { time, depth: new THREE.Box3().setFromPoints(joints).getSize(new THREE.Vector3()).z };
  });
  const { time } = samples.reduce((best, sample) => (sample.depth < best.depth ? sample : best));
  // A clip of its own, so that the walk can fade into it.
  return { clip: new THREE.AnimationClip('standing', walk.duration, walk.tracks), time };
}
