// Generated from host/model and host/protocol by `UPDATE=1 cargo test --workspace generated`.
import type { Digest, Outcome, Phase, RunResult, SeatIndex, SeatState, TeamIndex, TimingOverrides } from '../../client/wire.js';

export type ServerList = { servers: Array<ServerEntry>, };

export type ServerEntry = { id: string, url: string, release: string | null, players: number, capacity: number, rooms: number, runs: number, maxRuns: number | null, draining: boolean, reachable: boolean,
/**
 * How late its ticks start.
 */
latenessMs: number, reportsWaiting: number,
/**
 * The age of the oldest record of a journal that the API doesn't have yet.
 */
unshippedMs: number, labels: { [key in string]: string }, };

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
open: Array<number>, result: RunResult | null, roster: Array<RosterEntry>, metadata: unknown, practice: boolean, };

export type RosterEntry = { seat: SeatIndex, account: string,
/**
 * Null for a seat that release 0.1 added.
 */
team: TeamIndex | null, party: string | null, bot: boolean,
/**
 * What became of its save, if the result has one that counts.
 */
save?: SaveFate, };

export type RunStatus = "open" | "ended" | "lost" | "closed";

export type LevelFailurePage = { failures: Array<LevelFailure>, next: string | null, };

/**
 * A level room whose mission broke down.
 */
export type LevelFailure = { id: string, mission: string, version: string, at: string, cause: string, };

/**
 * Whose key a request has.
 */
export type Caller = {
/**
 * Its id, or `root` for `RUNHOST_API_KEY`.
 */
key: string, scopes: Array<Scope>, creator: string | null, };

export type Scope = "read" | "runs" | "publish" | "operate";

export type VersionPage = { versions: Array<VersionEntry>, next: string | null, };

export type VersionEntry = { mission: string, version: string, digest: Digest,
/**
 * Null for the operator's.
 */
creator: string | null, state: VersionState,
/**
 * Null until a game server has tried it, and for a version that a creator didn't upload.
 */
trial: Trial | null, };

export type VersionState = "held" | "live" | "disabled";

export type SaveFate = "written" | "refused";

/**
 * What came of compiling a version on a game server, and letting bots play it.
 */
export type Trial = {
/**
 * Why it could not be played at all.
 */
problem: string | null, games: Array<TrialGame>, };

export type TrialGame = { bots: number,
/**
 * Null if it was still being played when its time was up.
 */
outcome: Outcome | null, reason: string | null, playedS: number,
/**
 * With the bots' own.
 */
cpuS: number, fuelToStart: number, peakFuelInATick: number, peakMemoryBytes: number, peakEntities: number, };

/**
 * The end of what a mission has logged.
 */
export type MissionLog = { lines: Array<LogLine>,
/**
 * The earlier lines that were not kept.
 */
dropped: number, };

export type LogLine = {
/**
 * Since the room opened.
 */
atS: number, text: string, };

export type KeyPage = { keys: Array<KeyEntry>, next: string | null, };

export type KeyEntry = { id: string, name: string, scopes: Array<Scope>, creator: string | null, createdAt: string, revokedAt: string | null, };

export type MadeKey = { id: string,
/**
 * It is not stored, and is never shown again.
 */
key: string, };

export type AuditPage = { entries: Array<AuditEntry>, next: string | null, };

export type AuditEntry = { id: string,
/**
 * A key's id, or `root` for `RUNHOST_API_KEY`.
 */
key: string, at: string,
/**
 * As this document names it.
 */
operation: string,
/**
 * Without any account.
 */
path: string,
/**
 * What was made or chosen, where the path doesn't say.
 */
detail: string | null, };

export type UsagePage = { usage: Array<UsageEntry>, next: string | null, };

export type UsageEntry = {
/**
 * The run's or the mission's id, or the creator.
 */
of: string, runs: number, cpuS: number, fuel: number, playerS: number, };

export type FailedWebhookPage = { webhooks: Array<FailedWebhook>, next: string | null, };

export type FailedWebhook = { event: RunEvent, tries: number,
/**
 * What came of the last.
 */
failure: string,
/**
 * Null once it is given up.
 */
nextTryAt: string | null, };

/**
 * A change of a run's status: the body of a webhook, and an entry of `GET /events`.
 */
export type RunEvent = {
/**
 * The same on every delivery, and the `webhook-id` header.
 */
id: string,
/**
 * `run.open`, `run.ended`, `run.lost` or `run.closed`; or `ticket.matched`, from a queue that asks for that.
 */
type: string, timestamp: string, data: RunRecord,
/**
 * For `ticket.matched`, whose `data` is the run that it is in.
 */
ticket?: string, };

export type QueuePage = { queues: Array<QueueEntry>, next: string | null, };

export type QueueEntry = { name: string,
/**
 * Its tickets that are waiting.
 */
waiting: number,
/**
 * An id, `id@version` or a digest. An id means the version that is current at each match.
 */
mission: string, params: Record<string, unknown>, timing: TimingOverrides,
/**
 * How many a match wants. The manifest's most if left out.
 */
players: number | null,
/**
 * The most that tickets fill a live run up to. The manifest's most if left out.
 */
maxPlayers: number | null,
/**
 * Bots take the seats that are left once a ticket has waited this long. Never if left out.
 */
botsAfterS: number | null,
/**
 * How far from a ticket's rating others may be at first.
 */
band: number,
/**
 * How much farther for each second that it has waited.
 */
bandPerS: number, expireAfterS: number, placement: { labels: Record<string, string> }, hideAccounts: boolean,
/**
 * Each ticket that is matched makes the event `ticket.matched`.
 */
events: boolean, };

export type Watching = {
/**
 * A page that shows it to whoever has this, until nobody has looked for two minutes.
 */
url: string, };
