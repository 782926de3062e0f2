import type { DeviceName, Seating } from './device.js';

export type Legend = [control: string, meaning: string][];

interface LayoutAware {
  keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

let layout: ReadonlyMap<string, string> | undefined;
// Only some browsers tell what is printed on the keys. The rest are shown as QWERTY.
(navigator as LayoutAware).keyboard?.getLayoutMap().then(
  (map) => (layout = map),
  () => undefined,
);

/** What is printed on the keys that have these letters on a QWERTY keyboard. */
const keys = (letters: string) => letters.replace(/[A-Z]/g, (key) => layout?.get(`Key${key}`)?.toUpperCase() ?? key);

export function controlName(device: DeviceName, action: 'use' | 'fire' | 'yes' | 'no'): string {
  return {
    keyboard: { use: keys('E'), fire: 'Click', yes: keys('Y'), no: keys('N') },
    gamepad: { use: 'X', fire: 'RT', yes: '◀', no: '▶' },
    touch: { use: 'Use', fire: 'Fire', yes: '', no: '' },
  }[device][action];
}

export function legend(device: DeviceName, { driving, riding }: Seating): Legend {
  const row = (control: string, meaning: string): Legend[number] => [control, meaning];
  if (riding) {
    return {
      touch: [row('Right thumb', 'look')],
      gamepad: [row('R stick', 'aim'), row('RT', 'fire'), row('X', 'get out'), row('Start', 'menu')],
      keyboard: [
        row('Mouse', 'aim'),
        row('Click', 'fire'),
        row(keys('E'), 'get out'),
        row('Esc', 'menu'),
        row(keys('H'), 'hide'),
      ],
    }[device];
  }
  if (device === 'touch') return [row('Left thumb', driving ? 'drive' : 'move'), row('Right thumb', 'look')];
  if (device === 'gamepad') {
    const moving = driving
      ? [row('L stick', 'steer'), row('RT LT', 'pedals'), row('A', 'brake'), row('X', 'get out'), row('Y', 'flip')]
      : [row('L stick', 'move'), row('R stick', 'aim'), row('RT', 'fire'), row('A', 'jump'), row('X', 'use')];
    return [...moving, row('Start', 'menu')];
  }
  const moving = driving
    ? [row(keys('WASD'), 'drive'), row('Space', 'brake'), row(keys('E'), 'get out'), row(keys('R'), 'flip')]
    : [
        row(keys('WASD'), 'move'),
        row('Mouse', 'aim'),
        row('Click', 'fire'),
        row('Space', 'jump'),
        row(keys('E'), 'use'),
      ];
  return [...moving, row('Esc', 'menu'), row(keys('H'), 'hide')];
}
