import type { Client, ClientEvents, ShownEntity, Vec3 } from '../../../client/index.js';
import { DANGER_COLOR, PING_COLOR } from '../../common/colors.js';
import { asKnown } from '../disguise.js';
import { wantsReducedMotion } from '../preferences.js';
import { isEnemy } from '../teams.js';
import { isShown, seatName, type Frame } from './frame.js';

const PING_MS = 6000;
const FADE_MS = 1500;
const RIPPLE_MS = 1000;

export interface PlacedPing {
  seat: number;
  /** Who pinged. */
  name: string;
  position: Vec3;
  /** What it follows. */
  entity: ShownEntity | null;
  /** It is on an enemy. */
  warns: boolean;
  color: string;
  opacity: number;
  /** How far the ring round it has spread, from 0 to 1. */
  ripple: number;
}

/** The latest place that each teammate has pointed out. */
export class Pings {
  private readonly bySeat = new Map<number, ClientEvents['ping'] & { sentAt: number }>();

  constructor(client: Client) {
    client.on('ping', (ping) => this.bySeat.set(ping.seat, { ...ping, sentAt: performance.now() }));
    client.on('map', () => this.bySeat.clear());
  }

  /** Those that haven't faded, where they are now. */
  place({ client, view }: Frame): PlacedPing[] {
    const now = performance.now();
    for (const [seat, { sentAt }] of this.bySeat) if (now - sentAt > PING_MS) this.bySeat.delete(seat);
    return [...this.bySeat.values()].map((ping) => {
      const target = view.entity(ping.entity);
      const entity = target && isShown(client, target) ? target : null;
      // It stays where it lost sight of what it follows.
      if (entity) ping.position = entity.position;
      const warns = entity !== null && isEnemy(client, asKnown(entity, client, view));
      const ageMs = now - ping.sentAt;
      return {
        seat: ping.seat,
        name: ping.seat === client.welcome?.seat ? 'You' : (seatName(client, ping.seat) ?? ''),
        position: ping.position,
        entity,
        warns,
        color: warns ? DANGER_COLOR : PING_COLOR,
        opacity: Math.min(1, (PING_MS - ageMs) / FADE_MS),
        ripple: wantsReducedMotion() ? 0 : (ageMs % RIPPLE_MS) / RIPPLE_MS,
      };
    });
  }
}
