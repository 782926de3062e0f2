/** Writes small GLB files for tests: boxes on nodes, skinned or not, and clips that move them. */

import type { Vec3 } from '../src/client/index.js';

export interface Box {
  size: Vec3;
  /** Its middle. */
  at?: Vec3;
  color?: Vec3;
  /** The node that it is skinned to. */
  bone?: string;
  /** How far a shape key moves it, and that key's weight at rest. */
  morph?: { by: Vec3; weight: number };
}

export interface Node {
  name: string;
  at?: Vec3;
  scale?: Vec3;
  box?: Box;
  /** It has a lamp as bright as Blender's default. */
  lamp?: boolean;
  children?: Node[];
}

/** Goes evenly from one value to another in the clip's one second. */
export type Channel = [node: string, path: 'translation' | 'rotation' | 'weights', from: number[], to?: number[]];

export interface File {
  nodes: Node[];
  clips?: Record<string, Channel[]>;
  sceneless?: boolean;
}

const CORNERS = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [1, 2, 4].map((bit) => (bits & bit ? 0.5 : -0.5)));
// prettier-ignore
const TRIANGLES = [0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5];
const TYPES: Record<number, string> = { 1: 'SCALAR', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

export function glbOf({ nodes: roots, clips = {}, sceneless }: File): ArrayBuffer {
  const data = new Accessors();
  const withChildren = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(withChildren)];
  const all = roots.flatMap(withChildren);
  const indexOf = (name: string) => all.findIndex((node) => node.name === name);
  const boxes = all.flatMap(({ box }) => box ?? []);
  const colors = [...new Set(boxes.map(({ color = [1, 0, 0] }) => color.join()))];
  const bones = [...new Set(boxes.flatMap(({ bone }) => bone ?? []))];

  const meshes = boxes.map(({ size, at = [0, 0, 0], color = [1, 0, 0], bone, morph }) => {
    const each = (values: number[]) => CORNERS.map(() => values);
    const corners = CORNERS.map((corner) => corner.map((side, axis) => side * (size[axis] ?? 0) + (at[axis] ?? 0)));
    const skin = bone && {
      JOINTS_0: data.add(each([bones.indexOf(bone), 0, 0, 0]), Uint16Array),
      WEIGHTS_0: data.add(each([1, 0, 0, 0])),
    };
    const primitive = {
      attributes: { POSITION: data.add(corners), ...skin },
      indices: data.add(
        TRIANGLES.map((corner) => [corner]),
        Uint16Array,
      ),
      material: colors.indexOf(color.join()),
      targets: morph && [{ POSITION: data.add(each(morph.by)) }],
    };
    return { primitives: [primitive], weights: morph && [morph.weight] };
  });

  // It undoes a bone's place and not its armature's scale, so that vertices are in the armature's units.
  const inverseBindOf = (bone: string) => {
    const lineage = all.filter((node) => withChildren(node).some(({ name }) => name === bone));
    const back = [0, 1, 2].map((axis) => lineage.reduce((sum, { at }) => sum - (at?.[axis] ?? 0), 0));
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...back, 1];
  };
  const skins = bones.length > 0 && [
    { joints: bones.map(indexOf), inverseBindMatrices: data.add(bones.map(inverseBindOf)) },
  ];
  const animations = Object.entries(clips).map(([name, channels]) => ({
    name,
    samplers: channels.map(([, , from, to = from]) => ({ input: data.add([[0], [1]]), output: data.add([from, to]) })),
    channels: channels.map(([node, path], sampler) => ({ sampler, target: { node: indexOf(node), path } })),
  }));

  return data.glbWith({
    asset: { version: '2.0' },
    ...(!sceneless && { scene: 0, scenes: [{ nodes: roots.map((root) => all.indexOf(root)) }] }),
    nodes: all.map(({ name, at, scale, box, lamp, children }) => ({
      name,
      translation: at,
      scale,
      mesh: box && boxes.indexOf(box),
      skin: box?.bone && 0,
      children: children?.map((child) => all.indexOf(child)),
      extensions: lamp && { KHR_lights_punctual: { light: 0 } },
    })),
    meshes,
    materials: colors.map((color) => ({
      pbrMetallicRoughness: { baseColorFactor: [...color.split(',').map(Number), 1], metallicFactor: 0 },
    })),
    ...(skins && { skins }),
    ...(animations.length > 0 && { animations }),
    ...(all.some(({ lamp }) => lamp) && {
      extensionsUsed: ['KHR_lights_punctual'],
      extensions: { KHR_lights_punctual: { lights: [{ type: 'point', intensity: 54_000 }] } },
    }),
  });
}

class Accessors {
  private readonly pieces: Buffer[] = [];
  private readonly bufferViews: object[] = [];
  private readonly accessors: object[] = [];
  private byteLength = 0;

  add(items: number[][], Numbers: typeof Float32Array | typeof Uint16Array = Float32Array): number {
    const bytes = Buffer.from(new Numbers(items.flat()).buffer);
    const columns = (items[0] ?? []).map((_, column) => items.map((item) => Math.fround(item[column] ?? 0)));
    this.pieces.push(bytes);
    this.bufferViews.push({ buffer: 0, byteOffset: this.byteLength, byteLength: bytes.length });
    this.byteLength += bytes.length;
    this.accessors.push({
      bufferView: this.accessors.length,
      componentType: Numbers === Float32Array ? 5126 : 5123,
      count: items.length,
      type: TYPES[columns.length],
      min: columns.map((column) => Math.min(...column)),
      max: columns.map((column) => Math.max(...column)),
    });
    return this.accessors.length - 1;
  }

  glbWith(root: object): ArrayBuffer {
    const { accessors, bufferViews, byteLength } = this;
    const text = JSON.stringify({ ...root, accessors, bufferViews, buffers: [{ byteLength }] });
    const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
    const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
    const head = [Buffer.from('glTF'), word(2), word(28 + json.length + byteLength)];
    const chunks = [word(json.length), Buffer.from('JSON'), json, word(byteLength), Buffer.from('BIN\0')];
    return new Uint8Array(Buffer.concat([...head, ...chunks, ...this.pieces])).buffer;
  }
}

/** Each of `RIGGED`'s clips holds its node `Flag` at x = the clip's place in this list, from 1. */
export const CLIPS = ['Idle', 'Walking', 'Running', 'Jump_Idle', 'Aiming', 'Death', 'Sitting', 'Armature|Salute'];

const QUARTER_TURN = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
const flesh = (bone: string, size: Vec3, at: Vec3): Node => ({ name: `Flesh ${bone}`, box: { size, at, bone } });
const arm = (side: string, x: number): Node => ({
  name: `mixamorig:${side}Arm`,
  at: [x, 50, 0],
  children: [{ name: `mixamorig:${side}Hand`, at: [0, -50, 0] }],
});

/** A red person of 180 cm under an armature that is scaled to metres, as Mixamo exports one. */
export const RIGGED: File = {
  nodes: [
    {
      name: 'Armature',
      scale: [0.01, 0.01, 0.01],
      children: [
        { name: 'Hips', at: [0, 90, 0], children: [arm('Right', -35), arm('Left', 35), { name: 'Flag' }] },
        flesh('Hips', [60, 180, 40], [0, 90, 0]),
        flesh('mixamorig:RightArm', [10, 50, 10], [-35, 115, 0]),
        flesh('mixamorig:LeftArm', [10, 50, 10], [35, 115, 0]),
      ],
    },
  ],
  clips: Object.fromEntries(
    CLIPS.map((name, index) => {
      const moves: Record<string, Channel[]> = {
        Walking: [['Hips', 'translation', [0, 90, 0], [0, 90, 150]]],
        Death: [
          ['Hips', 'rotation', [0, 0, 0, 1], QUARTER_TURN],
          ['Hips', 'translation', [0, 90, 0], [0, 20, 0]],
        ],
        Aiming: [['mixamorig:RightArm', 'rotation', QUARTER_TURN]],
      };
      return [name, [['Flag', 'translation', [index + 1, 0, 0]], ...(moves[name] ?? [])] satisfies Channel[]];
    }),
  ),
};
