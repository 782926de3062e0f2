import { type Audience, audienceToWit } from './audience.js';
import { Entity } from './entity.js';
import * as host from './host/hud.js';
import type * as wit from './host/types.js';
import { Zone } from './map.js';
import { type Place, positionOf } from './math.js';
import { Widgets } from './widgets.js';

/**
 * What a player, or a bot, should do at a marker.
 *
 * @group hud
 */
export type Verb = 'reach' | 'enter' | 'use' | 'attack' | 'hold';

/**
 * How a bot should go about a marker.
 *
 * @group hud
 * @inlineType Gait
 */
export interface Advice {
  /** Sneaking is crouched, and holds fire. */
  gait?: wit.Gait;
  /** Head straight for it: jump gaps and low things, wait at an edge, and ride what moves. */
  straight?: boolean;
  /** Come at the marker's entity from the side that drives it towards this place. */
  towards?: Place;
  /** Hold this ability while heading for the marker, or for `use` press it there. */
  ability?: string;
}

/**
 * What a marker points at: a place, a zone, or an entity that it then follows.
 *
 * @group hud
 */
export type Anchor = Place | Zone | Entity | Around;

/**
 * What `around` gives.
 *
 * @group hud
 */
interface Around {
  at: Place | Entity;
  radius: number;
}

/**
 * An anchor that says how near counts as being there. Without it that is 2 m, or what fits in the zone.
 *
 * @group hud
 */
export function around(at: Place | Entity, radius: number): Anchor {
  return { at, radius };
}

/**
 * What one audience is shown. A seat sees everyone's, its team's and its own; for the same key, the narrowest.
 *
 * @example
 * ```ts
 * // In `roundStart`:
 * const hud = run.hud();
 * hud.objective('goal', 'Get to the boat');
 * hud.marker('goal', 'reach', run.zone('boat'), 'Boat');
 * hud.advise('goal', { gait: 'sprint' });
 * hud.clock('It sails in', 90);
 * run.hud(Seat.at(0)).notice('You have the tickets');
 * ```
 * @group hud
 * @hideconstructor
 */
export class Hud extends Widgets {
  constructor(audience: Audience) {
    super(audienceToWit(audience));
  }

  /** Shows a line of text, in place of the one with this key. */
  objective(key: string, text: string): void {
    host.setObjective(this.audience, key, text);
  }

  clearObjective(key: string): void {
    host.setObjective(this.audience, key, undefined);
  }

  /** Points at something. Bots go for the first marker that was set, and share out those with the verb `hold`. */
  marker(key: string, verb: Verb, anchor: Anchor, label: string): void {
    const placed = withRadius(anchor);
    host.setMarker(this.audience, key, verb, anchorToWit(placed), placed.radius, label);
  }

  /** Adds advice to a marker. It stays when the marker is set again, until that is cleared. */
  advise(key: string, { gait = 'walk', straight = false, towards, ability }: Advice): void {
    const advice = { gait, straight, towards: towards ? positionOf(towards) : null, ability: ability ?? null };
    host.advise(this.audience, key, advice);
  }

  clearMarker(key: string): void {
    host.clearMarker(this.audience, key);
  }

  /** Shows a countdown instead of the round's clock. */
  clock(label: string, seconds: number): void {
    host.setClock(this.audience, label, seconds);
  }

  /** Shows the round's clock again. */
  clearClock(): void {
    host.setClock(this.audience, '', undefined);
  }

  /** Shows a text for a moment. */
  notice(text: string): void {
    host.notice(this.audience, text);
  }

  /** Sends a `data` message. The last value of each name is kept for those who connect later; `null` forgets it. */
  send(name: string, value: unknown): void {
    host.send(this.audience, name, JSON.stringify(value ?? null));
  }
}

export function anchorToWit(anchor: Anchor): wit.Anchor {
  const { at } = withRadius(anchor);
  return at instanceof Entity ? { tag: 'entity', val: at.id } : { tag: 'place', val: positionOf(at) };
}

function withRadius(anchor: Anchor): Around {
  if (anchor instanceof Zone) return { at: anchor.pose, radius: Math.min(anchor.size.x, anchor.size.z) / 2 };
  return 'radius' in anchor ? anchor : { at: anchor, radius: 2 };
}
