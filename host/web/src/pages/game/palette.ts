import type { Entity, Kind, MissionInfo } from '../../client/index.js';
import { hostileColor, NEUTRAL_COLOR, teamColors, type ColorScheme } from '../common/colors.js';
import { preferences } from './preferences.js';

const PAINTS = ['#e4572e', '#2e86ab', '#f2c14e', '#e9ecef', '#3fa66b', '#7b5ea7', '#8fa3b8'];
const WOOD = '#b98a53';
const GOLD = '#ffd23f';

/** Which colour things wear, the same in the world, on the minimap and in the roster. */
export class Palette {
  private readonly schemes: Record<ColorScheme, { team: (team: number) => string; hostile: string }>;

  constructor({ teams }: MissionInfo) {
    const colors = (scheme: ColorScheme) => ({ team: teamColors(teams, scheme), hostile: hostileColor(teams, scheme) });
    this.schemes = { usual: colors('usual'), distinct: colors('distinct') };
  }

  readonly team = (team: number): string => this.schemes[preferences.colors].team(team);

  /** `driver` is who drives a car: in a race, the car is all that shows of a team. */
  entity(entity: Entity, kind: Kind | undefined, driver?: Entity): string {
    const team = driver?.seat === undefined ? entity.team : driver.team;
    // The mission's own people keep their look when they join a team, so that players can tell them from each other.
    const ownLook = kind?.is === 'person' && entity.seat === undefined ? kind.color : null;
    if (team !== undefined) return ownLook ?? this.team(team);
    if (kind?.color) return kind.color;
    if (entity.hostile) return this.schemes[preferences.colors].hostile;
    if (kind?.is === 'car') return PAINTS[entity.id % PAINTS.length] ?? NEUTRAL_COLOR;
    if (kind?.is !== 'prop') return NEUTRAL_COLOR;
    if (!kind.solid) return GOLD;
    return kind.shape === 'ball' ? NEUTRAL_COLOR : WOOD;
  }
}
