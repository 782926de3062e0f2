import { expect, test } from 'vitest';
import type { Ability } from '../src/client/index.js';
import type { KeyAction, KeyActionId } from '../src/pages/game/input/key-actions.js';
import { KeyMap } from '../src/pages/game/input/key-map.js';
import { NO_MEANS, type Means } from '../src/pages/game/input/means.js';
import { Scheme } from '../src/pages/game/input/scheme.js';
import { preferredTurn } from '../src/pages/game/input/sensitivity.js';
import { prefer } from '../src/pages/game/preferences.js';
import { ABILITIES } from './fixtures.js';

function storeWith(text: string | null = null) {
  return { get: () => text, set: (_key: string, value: string) => Boolean((text = value)) };
}

const hopOn = (key: string): Ability[] => ABILITIES.slice(0, 1).map((hop) => ({ ...hop, key }));
const actionOf = (map: KeyMap, id: KeyActionId) => map.actions.find((action) => action.id === id) as KeyAction;
const bind = (map: KeyMap, id: KeyActionId, key: string) =>
  map.bind(actionOf(map, id), 0, key).map(({ action, replacement }) => [action.id, replacement]);

test('a key that is taken is swapped, kept over a reload, and reset', () => {
  const store = storeWith();
  expect(bind(new KeyMap(store), 'jump', 'KeyR'), 'the car keeps its R').toEqual([['reload', 'Space']]);
  const map = new KeyMap(store);
  expect([map.keysOf('jump'), map.keysOf('reload'), map.keysOf('flip')]).toEqual([['KeyR'], ['Space'], ['KeyR']]);
  expect(map.unbind(actionOf(map, 'jump'), 0), 'its last key').toBe(false);
  map.reset();
  expect(new KeyMap(store).keysOf('jump')).toEqual(['Space']);
});

test('an ability takes a usual key, gives it back when rebound, and never takes a chosen one', () => {
  const map = new KeyMap(storeWith());
  map.useMission('first', hopOn('Space'));
  expect(map.keysOf('jump')).toEqual([]);
  bind(map, 'ability hop', 'MouseRight');
  expect(map.keysOf('jump')).toEqual(['Space']);

  bind(map, 'jump', 'KeyQ');
  map.useMission('second', hopOn('KeyQ'));
  expect([map.keysOf('jump'), map.keysOf('ability hop')]).toEqual([['KeyQ'], ['KeyX']]);
  map.useMission('first', hopOn('Space'));
  expect(map.keysOf('ability hop')).toEqual(['MouseRight']);
});

test('no series of rebindings leaves an action without a key, or two on one', () => {
  const map = new KeyMap(storeWith());
  const keys = ['KeyW', 'KeyE', 'KeyQ', 'KeyR', 'KeyC', 'KeyX', 'Space', 'MouseLeft', 'Digit1', 'ShiftLeft', 'Enter'];
  let seed = 1;
  const pick = <Item>(items: readonly Item[]) => items[(seed = (seed * 48271) % 0x7fffffff) % items.length] as Item;
  for (let step = 0; step < 600; step++) {
    if (step % 20 === 0) map.useMission(pick(['a', 'b', 'c']), hopOn('KeyQ'));
    map.bind(pick(map.actions), pick([0, 1]), pick(keys));
    expect(map.actions.filter(({ id }) => map.keysOf(id).length === 0)).toEqual([]);
    for (const situation of ['onFoot', 'inCar', 'inJumpingCar'] as const) {
      const used = map.actions.filter((one) => one.situations.includes(situation)).flatMap(({ id }) => map.keysOf(id));
      expect(new Set(used).size).toBe(used.length);
    }
  }
});

test.each(['{', 'null', '[3]', '{"jump":7}', '{"jump":[]}', '{"jump":["Escape"]}'])(
  '%s in storage is ignored',
  (text) => {
    expect(new KeyMap(storeWith(text)).keysOf('jump')).toEqual(['Space']);
  },
);

test.each<[Partial<Means>, string[]]>([
  [{ posture: 'driving' }, ['Brake', 'Exit']],
  [{ posture: 'driving', overturned: true, lockedIn: true }, ['Brake', 'Flip']],
  [{ posture: 'riding', lockedIn: true, pings: true }, ['Ping']],
])('%j is offered %j', (means, buttons) => {
  const { bindings } = new Scheme({ ...NO_MEANS, ...means });
  expect(bindings.flatMap(({ touch }) => touch ?? [])).toEqual(buttons);
});

test('a turn follows the settings', () => {
  prefer('sensitivity', 2);
  prefer('invertLook', true);
  expect(preferredTurn([0.1, 0.2])).toEqual([0.2, -0.4]);
});
