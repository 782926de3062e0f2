// Generated from host/model and host/protocol by `UPDATE=1 cargo test --workspace generated`.
import type { Digest, Phase, RunResult, SeatIndex, SeatState, TeamIndex } from '../../client/wire.js';

export type ServerList = { servers: Array<ServerEntry>, };

export type ServerEntry = { id: string, url: string, release: string | null, players: number, capacity: number, rooms: number, runs: number, maxRuns: number | null, draining: boolean, reachable: boolean,
/**
 * How late its ticks start.
 */
latenessMs: number, reportsWaiting: number,
/**
 * The age of the oldest record of a journal that the API doesn't have yet.
 */
unshippedMs: number, };

export type RoomList = { rooms: Array<RoomStatus>, };

export type RoomStatus = { id: string, mission: string, digest: Digest | null,
/**
 * The players that are connected.
 */
players: number, capacity: number, run?: string, phase?: Phase,
/**
 * The open seats of each team.
 */
open?: Array<number>, seats?: Array<SeatStatus>, };

export type SeatStatus = { seat: SeatIndex, account: string, team: TeamIndex, state: SeatState, votedOut?: boolean, bot?: boolean, };

export type RunPage = { runs: Array<RunRecord>,
/**
 * Pass it as `after` for the next page; null on the last.
 */
next: string | null, };

export type RunRecord = { id: string, mission: string, version: string, status: RunStatus,
/**
 * For a lost run: `noShow`, `serverSilent` or `roomVanished`. For a closed one: `closedByBackend`.
 * For an ended one whose result the database has damaged: `resultDamaged`.
 */
reason: string | null,
/**
 * Where it is now, or where it ended.
 */
server: string,
/**
 * How often it has gone on on another server, by a move or a failover.
 */
moves: number, openedAt: string, endedAt: string | null,
/**
 * When its server last listed its room.
 */
lastHeardAt: string,
/**
 * The open seats of each team, when its server last listed its room.
 */
open: Array<number>, result: RunResult | null, };

export type RunStatus = "open" | "ended" | "lost" | "closed";
