/** Everything that a key or a mouse button can be set to do, with the usual keys. */

export type Way = 'forward' | 'back' | 'left' | 'right';
/** What acts on the page, once for each press. */
export type PageAction = 'ping' | 'yes' | 'no' | 'help' | 'skip';
export type KeyActionId =
  | Way
  | PageAction
  | ('fire' | 'jump' | 'use' | 'sprint' | 'crouch' | 'reload' | 'swap')
  | ('brake' | 'flip' | 'carJump' | 'jumpingCarBrake')
  | `weapon ${number}`
  | `ability ${string}`;

/** Two actions may share a key if no situation has both. */
export type Situation = 'onFoot' | 'inCar' | 'inJumpingCar';

export interface KeyAction {
  id: KeyActionId;
  label: string;
  /** Its heading in the editor. */
  group: string;
  situations: readonly Situation[];
  /** Each a `KeyboardEvent.code`, one of `MOUSE_BUTTONS`, or `WHEEL`. Keys go by their place, whatever the layout. */
  usual: readonly string[];
}

export const ALWAYS: readonly Situation[] = ['onFoot', 'inCar', 'inJumpingCar'];
export const KEYS_PER_ACTION = 2;
/** By `MouseEvent.button`. */
export const MOUSE_BUTTONS = ['MouseLeft', 'MouseMiddle', 'MouseRight', 'MouseBack', 'MouseForward'];
/** It can't be held, so it only changes weapons. */
export const WHEEL = 'Wheel';
const WEAPON_SLOTS = 8;

const TWINS: Partial<Record<string, string>> = { ShiftRight: 'ShiftLeft', NumpadEnter: 'Enter' };
export const codeOf = ({ code }: KeyboardEvent): string => TWINS[code] ?? code;

/** Escape and Tab work the menus, the browser has shortcuts on the modifiers and F keys, and a lock key sticks. */
const RESERVED = /^(Escape|Tab|(Control|Alt|Meta|OS)(Left|Right)|F\d+|\w+Lock|ContextMenu|PrintScreen|Unidentified)$/;

export function mayBind(id: KeyActionId, key: string): boolean {
  return key === WHEEL ? id === 'swap' : /^\w{1,24}$/.test(key) && !RESERVED.test(key);
}

type Row = [id: KeyActionId, label: string, ...usual: string[]];

function group(name: string, situations: readonly Situation[], rows: Row[]): KeyAction[] {
  return rows.map(([id, label, ...usual]) => ({ id, label, group: name, situations, usual }));
}

const weaponRows = Array.from({ length: WEAPON_SLOTS }, (_, index): Row => {
  const slot = index + 1;
  return [`weapon ${slot}`, `Weapon ${slot}`, `Digit${slot}`];
});

export const KEY_ACTIONS: readonly KeyAction[] = [
  ...group('Everywhere', ALWAYS, [
    ['forward', 'Forward', 'KeyW', 'ArrowUp'],
    ['back', 'Back', 'KeyS', 'ArrowDown'],
    ['left', 'Left', 'KeyA', 'ArrowLeft'],
    ['right', 'Right', 'KeyD', 'ArrowRight'],
    ['fire', 'Fire', 'MouseLeft', 'KeyF'],
    ['use', 'Use, get in or out', 'KeyE'],
    ['ping', 'Ping', 'KeyG', 'MouseMiddle'],
  ]),
  ...group(
    'On foot',
    ['onFoot'],
    [
      ['jump', 'Jump', 'Space'],
      ['sprint', 'Sprint', 'ShiftLeft'],
      ['crouch', 'Crouch', 'KeyC'],
      ['reload', 'Reload', 'KeyR'],
      ['swap', 'Next weapon', WHEEL],
      ...weaponRows,
    ],
  ),
  ...group(
    'In a car',
    ['inCar'],
    [
      ['brake', 'Brake', 'Space', 'KeyC'],
      ['flip', 'Right the car', 'KeyR'],
    ],
  ),
  ...group(
    'In a car that jumps',
    ['inJumpingCar'],
    [
      ['carJump', 'Jump or right the car', 'Space', 'KeyR'],
      ['jumpingCarBrake', 'Brake a car that jumps', 'KeyC', 'KeyB'],
    ],
  ),
  ...group('Other', ALWAYS, [
    ['yes', 'Vote yes', 'KeyY'],
    ['no', 'Vote no', 'KeyN'],
    ['help', 'Hide the controls', 'KeyH'],
    ['skip', 'Skip a cutscene', 'Enter'],
  ]),
];
