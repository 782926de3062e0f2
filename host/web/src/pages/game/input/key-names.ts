import type { GamepadButton } from '../../../client/index.js';
import type { DeviceName } from './device.js';
import type { Binding } from './scheme.js';

interface LayoutAware {
  keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

let layout: ReadonlyMap<string, string> | undefined;
// Only some browsers tell what is printed on the keys. The rest are shown as QWERTY.
(navigator as LayoutAware).keyboard?.getLayoutMap().then(
  (map) => (layout = map),
  () => undefined,
);

const KEY_NAMES: Partial<Record<string, string>> = { MouseLeft: 'Click', MouseRight: 'R click', ShiftLeft: 'Shift' };
const BUTTON_NAMES: Record<GamepadButton, string> = {
  a: 'A',
  b: 'B',
  x: 'X',
  y: 'Y',
  leftBumper: 'LB',
  rightBumper: 'RB',
  leftTrigger: 'LT',
  rightTrigger: 'RT',
  leftStick: 'L3',
  rightStick: 'R3',
};

/** What is printed on the keys that have these letters on a QWERTY keyboard. */
export const letterKeys = (letters: string): string =>
  letters.replace(/[A-Z]/g, (key) => layout?.get(`Key${key}`)?.toUpperCase() ?? key);

function keyName(code: string): string {
  return code.startsWith('Key') ? letterKeys(code.slice(3)) : (KEY_NAMES[code] ?? code.replace('Digit', ''));
}

/** What to press. Empty if this device has nothing for it. */
export function controlName(device: DeviceName, binding: Binding | undefined): string {
  const [key, button] = [binding?.keys[0], binding?.pad[0]];
  return (
    { keyboard: key && keyName(key), gamepad: button && BUTTON_NAMES[button], touch: binding?.touch }[device] ?? ''
  );
}
