import { Refusal, type Vec3 } from 'runhost-sdk';

export function expect(holds: boolean | undefined): asserts holds {
  if (!holds) throw new Error('not as expected');
}

export function expectNear(found: Vec3 | undefined, wanted: Vec3): void {
  if (!found || found.distanceTo(wanted) > 0.05) throw new Error(`${JSON.stringify(found)} is not as expected`);
}

export function expectRefusal(call: () => unknown, words = ''): void {
  try {
    call();
  } catch (error) {
    if (error instanceof Refusal && error.message.includes(words)) return;
    throw error;
  }
  throw new Error('not refused');
}
