// What goes over the wire. Plain integers are Colyseus's cheapest fields, and it sends only those that changed.

import { schema, t, type SchemaType } from '@colyseus/schema';

export const STEPS_PER_METRE = 100;
export const STEPS_PER_QUATERNION_UNIT = 1000;
export const STEPS_PER_TURN = 256;
export const STEPS_PER_AXIS = 127;

const position = () => ({ x: t.int16(), y: t.int16(), z: t.int16() });

export const Pose = schema({ ...position(), qx: t.int16(), qy: t.int16(), qz: t.int16(), qw: t.int16() }, 'Pose');
export type Pose = SchemaType<typeof Pose>;

export const UprightPose = schema({ ...position(), yaw: t.uint8() }, 'UprightPose');
export type UprightPose = SchemaType<typeof UprightPose>;

export const State = schema({ cars: t.map(Pose), crates: t.array(Pose), people: t.array(UprightPose) }, 'State');
export type State = SchemaType<typeof State>;

export const Controls = schema({ steer: t.int8(), throttle: t.int8() }, 'Controls');
export type Controls = SchemaType<typeof Controls>;
