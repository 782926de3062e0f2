import type { DeviceName } from './device.js';
import { controlName, keyName } from './key-names.js';
import type { Scheme } from './scheme.js';

type Row = [control: string, meaning: string];
export type Legend = Row[];

/** A touch screen's buttons explain themselves, so it lists only the abilities whose button says something else. */
export function legend(device: DeviceName, scheme: Scheme): Legend {
  const buttons = scheme.bindings
    .filter(({ action, touch, meaning }) => device !== 'touch' || (action.startsWith('ability') && touch !== meaning))
    .map((binding): Row => [controlName(device, binding), binding.meaning ?? '']);
  const rows = [...stickRows(device, scheme), ...buttons, ...pageRows(device, scheme)];
  return rows.filter(([control, meaning]) => control && meaning);
}

function stickRows(device: DeviceName, { means, pedals, moves }: Scheme): Legend {
  const [moving, looking] = {
    keyboard: [moveKeys(moves), 'Mouse'],
    gamepad: ['L stick', 'R stick'],
    touch: ['Left thumb', 'Right thumb'],
  }[device] as [string, string];
  const aims = means.weapons > 0 && (device !== 'touch' || means.points);
  // A camera that the mission has placed can't be turned.
  const look: Row = [looking, aims ? 'aim' : means.points ? '' : 'look'];
  if (means.posture === 'walking') return [[moving, 'move'], look];
  if (means.posture !== 'driving') return [look];
  if (device === 'touch') return [[moving, 'drive'], look];
  if (device === 'keyboard' || !pedals) return [[moving, 'drive']];
  return [
    [moving, 'steer'],
    ['RT LT', 'pedals'],
  ];
}

function moveKeys({ forward, left, back, right }: Scheme['moves']): string {
  const names = [forward, left, back, right].flatMap((keys) => keys.slice(0, 1)).map(keyName);
  return names.join(names.every((name) => name.length === 1) ? '' : ' ');
}

function pageRows(device: DeviceName, scheme: Scheme): Legend {
  if (device !== 'keyboard') return device === 'gamepad' ? [['Start', 'menu']] : [];
  return [
    ['Esc', 'menu'],
    [controlName(device, scheme.binding('help')), 'hide help'],
  ];
}
