import type { Entity, Kind, MissionInfo } from '../../client/index.js';
import { HOSTILE_COLOR, NEUTRAL_COLOR, teamColors } from '../common/colors.js';

const PAINTS = ['#e4572e', '#2e86ab', '#f2c14e', '#e9ecef', '#3fa66b', '#7b5ea7', '#8fa3b8'];
const WOOD = '#b98a53';
const GOLD = '#ffd23f';

/** Which colour things wear, the same in the world, on the minimap and in the roster. */
export class Palette {
  readonly team: (team: number) => string;

  constructor(mission: MissionInfo) {
    this.team = teamColors(mission.teams);
  }

  /** `driver` is who drives a car: in a race, the car is all that shows of a team. */
  entity(entity: Entity, kind: Kind | undefined, driver?: Entity): string {
    const team = driver?.seat === undefined ? entity.team : driver.team;
    // The mission's own people keep their look when they join a team, so that players can tell them from each other.
    const ownLook = kind?.is === 'person' && entity.seat === undefined ? kind.color : null;
    if (team !== undefined) return ownLook ?? this.team(team);
    if (kind?.color) return kind.color;
    if (entity.hostile) return HOSTILE_COLOR;
    if (kind?.is === 'car') return PAINTS[entity.id % PAINTS.length] ?? NEUTRAL_COLOR;
    if (kind?.is !== 'prop') return NEUTRAL_COLOR;
    if (!kind.solid) return GOLD;
    return kind.shape === 'ball' ? NEUTRAL_COLOR : WOOD;
  }
}
