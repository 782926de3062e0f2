import type { Client, Entity, RosterSeat, TeamIndex } from '../../client/index.js';

/** The team that a seat plays for. Votes and the result go by the roster's `team` instead. */
export const sideOf = ({ playsFor, team }: RosterSeat): TeamIndex => playsFor ?? team;

export function ownSide({ roster, welcome }: Client): TeamIndex | undefined {
  const own = roster.seats.find(({ seat }) => seat === welcome?.seat);
  return own ? sideOf(own) : welcome?.team;
}

export function isTeammate(client: Client, entity: Entity): boolean {
  return !entity.hostile && entity.team !== undefined && entity.team === ownSide(client);
}

export function isEnemy(client: Client, entity: Entity): boolean {
  return entity.hostile === true || (entity.team !== undefined && entity.team !== ownSide(client));
}
