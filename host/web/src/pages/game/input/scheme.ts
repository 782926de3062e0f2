import type { Ability, GamepadButton } from '../../../client/index.js';
import type { KeyActionId, PageAction, Way } from './key-actions.js';
import { abilityAction, keyMap, type KeyMap } from './key-map.js';
import type { Means } from './means.js';

export { abilityAction };

export type Verb = 'fire' | 'jump' | 'use' | 'brake' | 'sprint' | 'crouch' | 'reload' | 'swap';
export type Action = Verb | PageAction | `weapon ${number}` | `ability ${string}`;
/** Those that an ability may take, and those that the page keeps. */
export type PadButton = GamepadButton | 'up' | 'left' | 'right' | 'view';

/** One thing to do, and how each device does it. The first key and the first button are the ones that are shown. */
export interface Binding {
  action: Action;
  /** Its words in the legend. */
  meaning: string | null;
  keys: readonly string[];
  pad: PadButton[];
  /** The text of its button on a touch screen. */
  touch: string | null;
}

/** A binding before its keys are looked up. */
type Offer = Omit<Binding, 'keys'> & { keysOf: KeyActionId };

/** The controls for a pawn with certain means. The devices, the legend and the touch buttons all go by it. */
export class Scheme {
  /** The most used first, which puts its touch button nearest to the thumb. */
  readonly bindings: Binding[];
  readonly moves: Record<Way, readonly string[]>;
  /** Whether a gamepad's triggers drive. If an ability has taken one, the stick does. */
  readonly pedals: boolean;

  constructor(
    readonly means: Means,
    map: KeyMap = keyMap,
  ) {
    const abilities = means.abilities.map(abilityOffer);
    const taken = abilities.flatMap(({ pad }) => pad);
    const verbs = [...verbOffers(means), ...pageOffers(means)]
      .filter((verb) => verb !== false)
      .map((verb) => ({ ...verb, pad: verb.pad.filter((button) => !taken.includes(button)) }));
    const isMain = ({ action, touch }: Offer) => touch !== null && (action === 'fire' || action === 'jump');
    const offers = [...verbs.filter(isMain), ...abilities, ...verbs.filter((verb) => !isMain(verb))];
    this.bindings = offers.map(({ keysOf, ...rest }) => ({ ...rest, keys: map.keysOf(keysOf) }));
    if (means.posture === 'driving' && !means.jumps) this.bindings.sort(brakeFirst);
    this.moves = {
      forward: map.keysOf('forward'),
      back: map.keysOf('back'),
      left: map.keysOf('left'),
      right: map.keysOf('right'),
    };
    this.pedals = means.posture === 'driving' && !taken.includes('leftTrigger') && !taken.includes('rightTrigger');
  }

  binding(action: Action): Binding | undefined {
    return this.bindings.find((binding) => binding.action === action);
  }

  movesBy(key: string): boolean {
    return Object.values(this.moves).some((keys) => keys.includes(key));
  }

  uses(key: string): boolean {
    return this.movesBy(key) || this.bindings.some(({ keys }) => keys.includes(key));
  }
}

const brakeFirst = (a: Binding, b: Binding) => Number(b.action === 'brake') - Number(a.action === 'brake');

function offer(action: Action, meaning: string | null, pad: PadButton[], touch: string | null): Offer {
  return { action, meaning, keysOf: action, pad, touch };
}

function abilityOffer(ability: Ability): Offer {
  const { label, gamepad, touch } = ability;
  return offer(abilityAction(ability), label, gamepad ? [gamepad] : [], touch);
}

const FIRE_BUTTONS: PadButton[] = ['rightTrigger', 'rightBumper'];

function verbOffers(means: Means): (Offer | false)[] {
  const word = means.swings ? 'Swing' : 'Fire';
  const fire = means.weapons > 0 && offer('fire', word.toLowerCase(), FIRE_BUTTONS, word);
  const getOut = !means.lockedIn && offer('use', 'get out', ['x'], 'Exit');
  switch (means.posture) {
    case 'walking':
      return [
        fire,
        means.jumps && offer('jump', 'jump', ['a'], 'Jump'),
        offer('use', 'use', ['x'], 'Use'),
        means.sprints && offer('sprint', 'sprint', ['leftStick'], 'Sprint'),
        means.crouches && offer('crouch', 'crouch', ['b'], 'Crouch'),
        ...weaponOffers(means),
      ];
    case 'riding':
      return [fire, getOut, ...weaponOffers(means)];
    case 'driving':
      return [...carOffers(means), getOut, means.weapons > 0 && offer('fire', null, ['rightBumper'], null)];
    case 'watching':
      return [offer('fire', 'watch the next', FIRE_BUTTONS, 'Next')];
  }
}

/** The server rights an overturned car on a jump. */
function carOffers({ jumps, overturned }: Means): Offer[] {
  if (jumps) {
    return [
      { ...offer('jump', 'jump', ['a', 'y'], 'Jump'), keysOf: 'carJump' },
      { ...offer('brake', 'brake', ['b', 'leftBumper'], 'Brake'), keysOf: 'jumpingCarBrake' },
    ];
  }
  const flip = overturned ? offer('jump', 'flip', ['y'], 'Flip') : offer('jump', null, ['y'], null);
  return [offer('brake', 'brake', ['a', 'b'], 'Brake'), { ...flip, keysOf: 'flip' }];
}

function weaponOffers({ weapons, reloads }: Means): (Offer | false)[] {
  const slots = Array.from({ length: weapons > 1 ? weapons : 0 }, (_, index) => index + 1);
  return [
    reloads && offer('reload', 'reload', ['leftBumper'], 'Reload'),
    weapons > 1 && offer('swap', 'weapon', ['y', 'rightStick'], 'Swap'),
    ...slots.map((slot) => offer(`weapon ${slot}`, null, [], null)),
  ];
}

function pageOffers({ pings, cutscene }: Means): (Offer | false)[] {
  return [
    pings && offer('ping', 'ping', ['up'], 'Ping'),
    offer('yes', null, ['left'], null),
    offer('no', null, ['right'], null),
    offer(cutscene ? 'skip' : 'help', null, ['view'], null),
  ];
}
