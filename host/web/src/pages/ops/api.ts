import type { ErrorBody, MissionInfo } from '../../client/index.js';
import { isAllowed, type Operation } from './access.js';
import type {
  AuditPage,
  Caller,
  FailedWebhookPage,
  KeyPage,
  LevelFailurePage,
  MadeKey,
  MissionLog,
  QueuePage,
  RoomList,
  RoomStatus,
  RunPage,
  RunRecord,
  Scope,
  ServerEntry,
  ServerList,
  UsagePage,
  VersionEntry,
  VersionPage,
  VersionState,
  Watching,
} from './wire.js';

/** Longer than the API waits for a game server, so that its own verdict arrives first. */
const PATIENCE_MS = 10_000;
const DOWNLOAD_PATIENCE_MS = 600_000;
/** A game server may first have to fetch the recording and compile its mission. */
const WATCH_PATIENCE_MS = 60_000;

/** A listing's filters, with `after` and `limit`. Those that are empty are left out. */
export type Query = Partial<Record<string, string>>;

/** Its `state` is null if no version is current. */
type ListedMission = MissionInfo & { digest: string; state: VersionState | null };

export class ApiError extends Error {
  constructor(
    message: string,
    /** Null if there was no answer. */
    readonly status: number | null = null,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The backend's routes, called with one key until the operator signs out or the key is refused. */
export class Api {
  private readonly access = new AbortController();
  readonly signedOut = this.access.signal;
  wasRefused = false;
  /** Null until `identify` has had an answer. */
  caller: Caller | null = null;
  /** The current versions, as `missionIds` last listed them. They name the teams and the scores. */
  missions: ListedMission[] = [];

  constructor(private readonly key: string) {}

  signOut(): void {
    this.access.abort();
  }

  async identify(): Promise<void> {
    this.caller = await this.get<Caller>('me');
  }

  may(operation: Operation): boolean {
    return this.caller !== null && isAllowed(this.caller, operation);
  }

  async servers(): Promise<ServerEntry[]> {
    return (await this.get<ServerList>('servers')).servers;
  }

  async rooms(server: string): Promise<RoomStatus[]> {
    try {
      return (await this.get<RoomList>(path`servers/${server}/rooms`)).rooms;
    } catch (error) {
      // The API has forgotten the server since it listed it.
      if (error instanceof ApiError && error.status === 404) return [];
      throw error;
    }
  }

  async missionIds(): Promise<string[]> {
    ({ missions: this.missions } = await this.get<{ missions: ListedMission[] }>('missions'));
    return this.missions.map(({ id }) => id);
  }

  runs(query: Query): Promise<RunPage> {
    return this.list('runs', query);
  }

  versions(query: Query): Promise<VersionPage> {
    return this.list('versions', query);
  }

  usage(query: Query): Promise<UsagePage> {
    return this.list('usage', query);
  }

  queues(query: Query): Promise<QueuePage> {
    return this.list('queues', query);
  }

  failedWebhooks(query: Query): Promise<FailedWebhookPage> {
    return this.list('webhooks/failed', query);
  }

  keys(query: Query): Promise<KeyPage> {
    return this.list('keys', query);
  }

  audit(query: Query): Promise<AuditPage> {
    return this.list('audit', query);
  }

  levelFailures(limit: number): Promise<LevelFailurePage> {
    return this.get(`level-failures?limit=${limit}`);
  }

  run(id: string): Promise<RunRecord> {
    return this.get(path`runs/${id}`);
  }

  recording(run: string): Promise<Blob> {
    return this.call('GET', path`runs/${run}/replay`, (response) => response.blob(), {
      patienceMs: DOWNLOAD_PATIENCE_MS,
    });
  }

  log(run: string): Promise<MissionLog> {
    return this.get(path`runs/${run}/log`);
  }

  watch(run: string): Promise<Watching> {
    return this.call('POST', path`runs/${run}/watch`, json<Watching>, { patienceMs: WATCH_PATIENCE_MS });
  }

  endRun(run: string): Promise<void> {
    return this.change('POST', path`runs/${run}/end`);
  }

  kickSeat(run: string, seat: number): Promise<void> {
    return this.change('DELETE', path`runs/${run}/seats/${String(seat)}`);
  }

  removePlayer(room: string, account: string): Promise<void> {
    return this.change('DELETE', path`rooms/${room}/players/${account}`);
  }

  drain(server: string): Promise<void> {
    return this.change('POST', path`servers/${server}/drain`);
  }

  undoDrain(server: string): Promise<void> {
    return this.change('DELETE', path`servers/${server}/drain`);
  }

  forget(server: string): Promise<void> {
    return this.change('DELETE', path`servers/${server}`);
  }

  closeRoom(server: string, room: string): Promise<void> {
    return this.change('DELETE', path`servers/${server}/rooms/${room}`);
  }

  setState({ mission, version }: VersionEntry, state: VersionState): Promise<void> {
    return this.change('PUT', path`missions/${mission}/versions/${version}`, { state });
  }

  makeCurrent({ mission, version }: VersionEntry): Promise<void> {
    return this.change('PUT', path`missions/${mission}/current`, { version });
  }

  redeliver(event: string): Promise<void> {
    return this.change('POST', path`webhooks/${event}/redeliver`);
  }

  makeKey(body: { name: string; scopes: Scope[]; creator: string | null }): Promise<MadeKey> {
    return this.call('POST', 'keys', json<MadeKey>, { body });
  }

  revokeKey(id: string): Promise<void> {
    return this.change('DELETE', path`keys/${id}`);
  }

  private async change(method: string, route: string, body?: object): Promise<void> {
    await this.call(method, route, (response) => response.text(), { body });
  }

  private list<Answer>(route: string, query: Query): Promise<Answer> {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
    return this.get(`${route}?${new URLSearchParams(given).toString()}`);
  }

  private get<Answer>(route: string): Promise<Answer> {
    return this.call('GET', route, json<Answer>);
  }

  private async call<Answer>(
    method: string,
    route: string,
    read: (response: Response) => Promise<Answer>,
    { body, patienceMs = PATIENCE_MS }: { body?: object; patienceMs?: number } = {},
  ): Promise<Answer> {
    const noAnswer = (): never => {
      throw new ApiError('The API does not answer.');
    };
    const headers = { Authorization: `Bearer ${this.key}`, ...(body && { 'Content-Type': 'application/json' }) };
    const signal = AbortSignal.timeout(patienceMs);
    const request: RequestInit = { method, headers, body: JSON.stringify(body), signal, cache: 'no-store' };
    const response = await fetch(`api/v1/${route}`, request).catch(noAnswer);
    if (response.ok) return read(response).catch(noAnswer);
    if (response.status === 401) {
      this.wasRefused = true;
      this.signOut();
    }
    // A proxy's error is not in the API's format.
    const refusal = (await response.json().catch(() => null)) as Partial<ErrorBody> | null;
    const message = refusal?.message
      ? `The API says: ${refusal.message}.`
      : `The API does not answer (HTTP ${response.status}).`;
    throw new ApiError(message, response.status);
  }
}

function json<Answer>(response: Response): Promise<Answer> {
  return response.json() as Promise<Answer>;
}

function path(fixed: TemplateStringsArray, ...ids: string[]): string {
  return String.raw(fixed, ...ids.map(encodeURIComponent));
}
