import type { DeviceName } from '../input/device.js';
import type { Legend } from '../input/legend.js';
import type { Choosable } from './sheet.js';

/** What brings back a menu that was put away. */
export const OPENERS: Record<DeviceName, string> = { keyboard: 'Tab', gamepad: '▼', touch: '' };

/** The keys of an open list, which is one of `lists`. */
export function choiceHints({ kind, items }: Choosable, device: DeviceName, lists: number): Legend {
  if (device === 'touch' || items.length === 0) return [];
  const [along, across] = kind === 'slots' ? ['◀ ▶', '▲ ▼'] : ['▲ ▼', '◀ ▶'];
  const hints: Legend = [
    [along, 'pick'],
    [device === 'keyboard' ? 'Enter' : 'A', 'choose'],
    [device === 'keyboard' ? 'Tab' : 'B', 'put away'],
  ];
  return lists > 1 ? [...hints, [across, 'other list']] : hints;
}
