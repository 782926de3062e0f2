import type { DeviceName } from './device.js';
import type { Binding, PadButton } from './scheme.js';

interface LayoutAware {
  keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
}

let layout: ReadonlyMap<string, string> | undefined;
// Only some browsers tell what is printed on the keys. The rest are shown as QWERTY.
(navigator as LayoutAware).keyboard?.getLayoutMap().then(
  (map) => (layout = map),
  () => undefined,
);

// prettier-ignore
const KEY_NAMES: Partial<Record<string, string>> = {
  MouseLeft: 'Click', MouseRight: 'R click', MouseMiddle: 'M click', MouseBack: 'Mouse 4', MouseForward: 'Mouse 5',
  ShiftLeft: 'Shift', ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→',
  Comma: ',', Period: '.', Slash: '/', Semicolon: ';', Quote: "'", BracketLeft: '[', BracketRight: ']',
  Minus: '-', Equal: '=', Backquote: '`', Backslash: '\\',
};
const BUTTON_NAMES: Record<PadButton, string> = {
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
  up: '▲',
  left: '◀',
  right: '▶',
  view: 'Back',
};

/** What is printed on the keys that have these letters on a QWERTY keyboard. */
export const letterKeys = (letters: string): string =>
  letters.replace(/[A-Z]/g, (key) => layout?.get(`Key${key}`)?.toUpperCase() ?? key);

/** What is printed on a key. A digit is shown as one, though some layouts need Shift for it. */
export function keyName(code: string): string {
  if (code.startsWith('Digit')) return code.slice('Digit'.length);
  return layout?.get(code)?.toUpperCase() ?? KEY_NAMES[code] ?? code.replace(/^Key/, '').replace('Numpad', 'Num ');
}

/** What to press. Empty if this device has nothing for it. */
export function controlName(device: DeviceName, binding: Binding | undefined): string {
  const [key, button] = [binding?.keys[0], binding?.pad[0]];
  return (
    { keyboard: key && keyName(key), gamepad: button && BUTTON_NAMES[button], touch: binding?.touch }[device] ?? ''
  );
}
