import { abilityAction, type Action } from '../input/scheme.js';
import type { ButtonLook } from '../input/touch.js';
import { abilityLook } from './abilities.js';
import type { Frame } from './frame.js';

/** How an action's touch button looks now. `gait` is the one that is turned on. */
export function buttonLook(action: Action, { client }: Frame, gait: Action | null): ButtonLook {
  const ability = client.gear.abilities.find((ability) => abilityAction(ability) === action);
  if (ability) return abilityLook(ability, client);
  return { lit: action === 'use' ? client.usable !== null : action === gait };
}
