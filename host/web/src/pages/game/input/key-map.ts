/**
 * Which keys do what. Only the player's choices are stored: those for abilities by mission, the rest for all missions.
 *
 * An ability takes its key from an action that has it as usual, since the mission means it to. It never takes a key
 * that the player chose for an action, and moves to a spare one instead. An action that loses its last key to a
 * rebinding is given another.
 */

import type { Ability } from '../../../client/index.js';
import { settings } from '../../common/storage.js';
import { ALWAYS, KEY_ACTIONS, KEYS_PER_ACTION, mayBind, type KeyAction, type KeyActionId } from './key-actions.js';

/** Nearest to the left hand first. There are more than all actions and abilities together can hold. */
const SPARE_KEYS = [
  ...Array.from('QXZVTFGRECBHYNUJMIKOLPWASD', (letter) => `Key${letter}`),
  ...Array.from('9087654321', (digit) => `Digit${digit}`),
  ...['Comma', 'Period', 'Slash', 'Semicolon', 'Quote', 'BracketLeft', 'BracketRight', 'Minus', 'Equal', 'Backquote'],
  ...['Backslash', 'Insert', 'Home', 'End', 'PageUp', 'PageDown', 'ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight'],
  ...Array.from('0123456789', (digit) => `Numpad${digit}`),
  ...['Add', 'Subtract', 'Multiply', 'Divide', 'Decimal'].map((name) => `Numpad${name}`),
];

type Store = Pick<typeof settings, 'get' | 'set'>;

/** An action that lost a key to a rebinding. */
export interface Displaced {
  action: KeyAction;
  /** What it got instead, if that was its last. */
  replacement: string | null;
}

export const abilityAction = ({ name }: Pick<Ability, 'name'>): `ability ${string}` => `ability ${name}`;

const isAbility = ({ id }: KeyAction) => id.startsWith('ability ');
const compete = (a: KeyAction, b: KeyAction) => a !== b && a.situations.some((one) => b.situations.includes(one));

export class KeyMap {
  /** The mission's abilities come first. */
  actions = KEY_ACTIONS;
  /** Goes up with each change. */
  version = 0;
  private mission = '';
  private readonly chosen: Map<string, string[]>;
  private readonly inForce = new Map<KeyActionId, readonly string[]>();

  constructor(private readonly store: Store) {
    this.chosen = parseChoices(store.get('keys'));
    this.resolve();
  }

  get isUsual(): boolean {
    return this.actions.every((action) => !this.choiceFor(action));
  }

  useMission(mission: string, abilities: readonly Ability[]): void {
    const own = abilities.map((ability): KeyAction => {
      const { label, key } = ability;
      return { id: abilityAction(ability), label, group: 'In this game', situations: ALWAYS, usual: [key] };
    });
    this.mission = mission;
    this.actions = [...own, ...KEY_ACTIONS];
    this.resolve();
  }

  keysOf(id: KeyActionId): readonly string[] {
    return this.inForce.get(id) ?? [];
  }

  /** Puts a key in one of an action's slots, and takes it from whatever competes with the action. */
  bind(action: KeyAction, slot: number, key: string): Displaced[] {
    const keys = [...this.keysOf(action.id)];
    const old = keys[slot];
    // Within one action, the two keys change places.
    if (keys.includes(key) && old !== undefined) keys[keys.indexOf(key)] = old;
    keys[Math.min(slot, keys.length)] = key;
    this.choose(action, [...new Set(keys)]);

    const displaced = this.holders(action, key).map((loser): Displaced => {
      const left = this.keysOf(loser.id).filter((other) => other !== key);
      const replacement = left.length > 0 ? null : this.freeKey(loser, old === undefined ? [] : [old]);
      this.choose(loser, replacement === null ? left : [replacement]);
      return { action: loser, replacement };
    });
    this.save();
    return displaced;
  }

  /** Returns false, and changes nothing, for an action's last key. */
  unbind(action: KeyAction, slot: number): boolean {
    const left = this.keysOf(action.id).filter((_, index) => index !== slot);
    if (left.length === 0) return false;
    this.choose(action, left);
    this.save();
    return true;
  }

  reset(): void {
    this.chosen.clear();
    this.save();
  }

  private resolve(): void {
    this.inForce.clear();
    const abilities = this.actions.filter(isAbility);
    const wishOf = (action: KeyAction) => this.choiceFor(action) ?? action.usual;
    const chosen = [...KEY_ACTIONS, ...abilities].filter((action) => this.choiceFor(action));
    const usual = this.actions.filter((action) => !chosen.includes(action));
    for (const action of [...chosen, ...usual]) {
      const free = wishOf(action).filter((key) => this.holders(action, key).length === 0);
      this.inForce.set(action.id, free);
    }

    // Only the mission may leave an action without a key.
    const isTakenByMission = (action: KeyAction) =>
      usual.includes(action) &&
      action.usual.some((key) => abilities.some((one) => one.usual[0] === key && this.keysOf(one.id).includes(key)));
    for (const action of this.actions) {
      if (this.keysOf(action.id).length > 0 || (!isAbility(action) && isTakenByMission(action))) continue;
      const spare = this.freeKey(action, []);
      if (spare !== null) this.inForce.set(action.id, [spare]);
    }
    this.version++;
  }

  private holders(action: KeyAction, key: string): KeyAction[] {
    return this.actions.filter((other) => compete(action, other) && this.keysOf(other.id).includes(key));
  }

  private freeKey(action: KeyAction, preferred: string[]): string | null {
    const isFree = (key: string) => mayBind(action.id, key) && this.holders(action, key).length === 0;
    return [...preferred, ...action.usual, ...SPARE_KEYS].find(isFree) ?? null;
  }

  private choiceFor(action: KeyAction): string[] | undefined {
    return this.chosen.get(this.nameOf(action))?.filter((key) => mayBind(action.id, key));
  }

  private choose(action: KeyAction, keys: string[]): void {
    this.chosen.set(this.nameOf(action), keys);
    this.inForce.set(action.id, keys);
  }

  private nameOf(action: KeyAction): string {
    return isAbility(action) ? `${this.mission} ${action.id}` : action.id;
  }

  private save(): void {
    this.store.set('keys', JSON.stringify(Object.fromEntries(this.chosen)));
    this.resolve();
  }
}

/** What makes no sense is left out. */
function parseChoices(text: string | null): Map<string, string[]> {
  const isKeys = (keys: unknown): keys is string[] =>
    Array.isArray(keys) && keys.length <= KEYS_PER_ACTION && keys.every((key) => typeof key === 'string');
  try {
    const entries = Object.entries(JSON.parse(text ?? '{}') as Record<string, unknown>);
    return new Map(entries.flatMap(([name, keys]) => (isKeys(keys) ? [[name, keys] as const] : [])));
  } catch {
    return new Map();
  }
}

export const keyMap = new KeyMap(settings);
