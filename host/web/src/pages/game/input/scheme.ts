import type { Ability, GamepadButton } from '../../../client/index.js';
import type { Means } from './means.js';

export type Verb = 'fire' | 'jump' | 'use' | 'brake' | 'sprint' | 'crouch' | 'reload' | 'swap';
export type Action = Verb | `weapon ${number}` | `ability ${string}`;

/** One thing to do, and how each device does it. The first key and the first button are the ones that are shown. */
export interface Binding {
  action: Action;
  /** Its words in the legend. */
  meaning: string | null;
  /** Each a `KeyboardEvent.code`, `MouseLeft` or `MouseRight`. Keys go by their place, whatever the layout. */
  keys: string[];
  pad: GamepadButton[];
  /** The text of its button on a touch screen. */
  touch: string | null;
}

export const abilityAction = ({ name }: Ability): Action => `ability ${name}`;

/** The controls for a pawn with certain means. The devices, the legend and the touch buttons all go by it. */
export class Scheme {
  /** The most used first, which puts its touch button nearest to the thumb. */
  readonly bindings: Binding[];
  /** Whether a gamepad's triggers drive. If an ability has taken one, the stick does. */
  readonly pedals: boolean;

  constructor(readonly means: Means) {
    const abilities = means.abilities.map(abilityBinding);
    const [keys, pad] = [abilities.flatMap(({ keys }) => keys), abilities.flatMap(({ pad }) => pad)];
    const verbs = verbBindings(means).map((verb) => ({
      ...verb,
      keys: verb.keys.filter((key) => !keys.includes(key)),
      pad: verb.pad.filter((button) => !pad.includes(button)),
    }));
    const isMain = ({ action, touch }: Binding) => touch !== null && (action === 'fire' || action === 'jump');
    this.bindings = [...verbs.filter(isMain), ...abilities, ...verbs.filter((verb) => !isMain(verb))];
    if (means.posture === 'driving' && !means.jumps) this.bindings.sort(brakeFirst);
    this.pedals = means.posture === 'driving' && !pad.includes('leftTrigger') && !pad.includes('rightTrigger');
  }

  binding(action: Action): Binding | undefined {
    return this.bindings.find((binding) => binding.action === action);
  }

  uses(key: string): boolean {
    return this.bindings.some(({ keys }) => keys.includes(key));
  }
}

const brakeFirst = (a: Binding, b: Binding) => Number(b.action === 'brake') - Number(a.action === 'brake');

function abilityBinding(ability: Ability): Binding {
  const { label, key, gamepad, touch } = ability;
  return bind(abilityAction(ability), label, [key], gamepad ? [gamepad] : [], touch);
}

function bind(
  action: Action,
  meaning: string | null,
  keys: string[],
  pad: GamepadButton[],
  touch: string | null,
): Binding {
  return { action, meaning, keys, pad, touch };
}

const FIRE_KEYS = ['MouseLeft', 'KeyF'];
const FIRE_BUTTONS: GamepadButton[] = ['rightTrigger', 'rightBumper'];
const GET_OUT = bind('use', 'get out', ['KeyE'], ['x'], 'Exit');

function verbBindings(means: Means): Binding[] {
  const word = means.swings ? 'Swing' : 'Fire';
  const fire = means.weapons > 0 && bind('fire', word.toLowerCase(), FIRE_KEYS, FIRE_BUTTONS, word);
  const offered = {
    walking: () => [
      fire,
      means.jumps && bind('jump', 'jump', ['Space'], ['a'], 'Jump'),
      bind('use', 'use', ['KeyE'], ['x'], 'Use'),
      means.sprints && bind('sprint', 'sprint', ['ShiftLeft'], ['leftStick'], 'Sprint'),
      means.crouches && bind('crouch', 'crouch', ['KeyC'], ['b'], 'Crouch'),
      ...weaponBindings(means),
    ],
    riding: () => [fire, GET_OUT, ...weaponBindings(means)],
    driving: () => [
      ...(means.jumps
        ? [
            bind('jump', 'jump', ['Space', 'KeyR'], ['a', 'y'], 'Jump'),
            bind('brake', 'brake', ['KeyC', 'KeyB'], ['b', 'leftBumper'], 'Brake'),
          ]
        : [
            bind('brake', 'brake', ['Space', 'KeyC'], ['a', 'b'], 'Brake'),
            bind('jump', 'flip', ['KeyR'], ['y'], 'Flip'),
          ]),
      GET_OUT,
      means.weapons > 0 && bind('fire', null, FIRE_KEYS, ['rightBumper'], null),
    ],
    watching: () => [bind('fire', 'watch the next', FIRE_KEYS, FIRE_BUTTONS, 'Next')],
  };
  return offered[means.posture]().filter((binding) => binding !== false);
}

function weaponBindings({ weapons, reloads }: Means): (Binding | false)[] {
  const slots = Array.from({ length: weapons > 1 ? weapons : 0 }, (_, index) => index + 1);
  return [
    reloads && bind('reload', 'reload', ['KeyR'], ['leftBumper'], 'Reload'),
    weapons > 1 && bind('swap', 'weapon', ['Wheel'], ['y', 'rightStick'], 'Swap'),
    ...slots.map((slot) => bind(`weapon ${slot}`, null, [`Digit${slot}`], [], null)),
  ];
}
