/** A number from 0 to 1 that looks random, and is the same on every screen for the same arguments. */
export function noise(seed: number, salt = 0): number {
  let bits = Math.imul(seed + 1, 0x9e3779b1) ^ Math.imul(salt + 1, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export function pick<Choice>(choices: readonly [Choice, ...Choice[]], seed: number, salt = 0): Choice {
  return choices[Math.floor(noise(seed, salt) * choices.length)] ?? choices[0];
}
