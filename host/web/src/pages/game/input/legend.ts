import type { DeviceName } from './device.js';
import { controlName, letterKeys } from './key-names.js';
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

function stickRows(device: DeviceName, { means, pedals }: Scheme): Legend {
  const [moving, looking] = {
    keyboard: [letterKeys('WASD'), 'Mouse'],
    gamepad: ['L stick', 'R stick'],
    touch: ['Left thumb', 'Right thumb'],
  }[device] as [string, string];
  const look: Row = [looking, means.weapons > 0 && device !== 'touch' ? 'aim' : 'look'];
  if (means.posture === 'walking') return [[moving, 'move'], look];
  if (means.posture !== 'driving') return [look];
  if (device === 'touch') return [[moving, 'drive'], look];
  if (device === 'keyboard' || !pedals) return [[moving, 'drive']];
  return [
    [moving, 'steer'],
    ['RT LT', 'pedals'],
  ];
}

function pageRows(device: DeviceName, scheme: Scheme): Legend {
  if (device !== 'keyboard') return device === 'gamepad' ? [['Start', 'menu']] : [];
  return [
    ['Esc', 'menu'],
    [scheme.uses('KeyH') ? '' : letterKeys('H'), 'hide help'],
  ];
}
