/** Finds a modelled person's hand, arm and legs by their names, and turns them where no clip does. */

import * as THREE from 'three';
import { lineageOf, meshesOf, nameOf, wordsOf } from '../gltf.js';

const HAND = /\b(hand|fist|palm|wrist)\b/;
const UPPER_ARM = /\b(upperarm|arm)\b/;
const THIGH = /\b(thigh|upleg|upperleg|leg)\b/;
const RIGHT = /\b(right|r)\b/;
const LEFT = /\b(left|l)\b/;
/** Handles for the animator, which nothing is skinned to. */
const CONTROL = /\b(ik|pole|target|ctrl|control)\b/;
/** A hand is this many times as far from the shoulder as the middle of the arm is. */
const HAND_REACH = 1.7;

export interface Limbs {
  /** The right one, which holds a weapon, and its upper arm. */
  hand?: THREE.Object3D;
  arm?: THREE.Object3D;
  /** The left one, which carries. */
  freeHand?: THREE.Object3D;
  thighs: THREE.Object3D[];
}

/** An arm without a hand, as Kenney's figures have, is given one. The model's matrices must be up to date. */
export function findLimbs(model: THREE.Object3D): Limbs {
  const nodes = model.getObjectsByProperty('isObject3D', true).filter((node) => !(node instanceof THREE.SkinnedMesh));
  const bones = nodes.filter((node) => node instanceof THREE.Bone);
  const find = (limb: RegExp, side: RegExp) =>
    [...bones, ...nodes].find((node) => {
      const words = wordsOf(nameOf(node)).join(' ');
      return limb.test(words) && side.test(words) && !CONTROL.test(words);
    });
  const handOn = (side: RegExp) => {
    const arm = find(UPPER_ARM, side);
    return find(HAND, side) ?? (arm && addHand(arm, model));
  };
  const [hand, arm] = [handOn(RIGHT), find(UPPER_ARM, RIGHT)];
  return {
    hand,
    arm: arm && hand && lineageOf(hand).includes(arm) ? arm : undefined,
    freeHand: handOn(LEFT),
    thighs: [find(THIGH, LEFT), find(THIGH, RIGHT)].filter((thigh) => thigh !== undefined),
  };
}

function addHand(arm: THREE.Object3D, model: THREE.Object3D): THREE.Object3D {
  const flesh = new THREE.Box3().setFromObject(arm);
  const point = new THREE.Vector3();
  for (const mesh of meshesOf(model)) {
    if (!(mesh instanceof THREE.SkinnedMesh)) continue;
    const joint = mesh.skeleton.bones.findIndex((bone) => bone === arm);
    const joints = (mesh.geometry as THREE.BufferGeometry).getAttribute('skinIndex');
    for (let i = 0; i < joints.count; i++) {
      if (joints.getX(i) === joint)
        flesh.expandByPoint(mesh.getVertexPosition(i, point).applyMatrix4(mesh.matrixWorld));
    }
  }
  const hand = new THREE.Object3D();
  if (!flesh.isEmpty()) hand.position.copy(arm.worldToLocal(flesh.getCenter(point))).multiplyScalar(HAND_REACH);
  arm.add(hand);
  return hand;
}

/** Turns joints on top of a clip's pose. */
export class Bender {
  private readonly unbent = new Map<THREE.Object3D, THREE.Quaternion>();

  /** Call before the clips pose the model: they write a joint only when its value changes. */
  undo(): void {
    for (const [joint, quaternion] of this.unbent) joint.quaternion.copy(quaternion);
    this.unbent.clear();
  }

  /** `turn` is about the world's axes. */
  turn(joint: THREE.Object3D, turn: THREE.Quaternion): void {
    const parent = joint.parent?.getWorldQuaternion(new THREE.Quaternion()) ?? new THREE.Quaternion();
    if (!this.unbent.has(joint)) this.unbent.set(joint, joint.quaternion.clone());
    joint.quaternion.premultiply(parent.clone().invert().multiply(turn).multiply(parent));
  }
}
