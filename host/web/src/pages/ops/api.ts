import type { ErrorBody, MissionInfo } from '../../client/index.js';
import type { LevelFailurePage, RoomList, RoomStatus, RunPage, RunRecord, ServerEntry, ServerList } from './wire.js';

/** Longer than the API waits for a game server, so that its own verdict arrives first. */
const PATIENCE_MS = 10_000;
const DOWNLOAD_PATIENCE_MS = 600_000;

export type RunQuery = Partial<Record<'status' | 'outcome' | 'mission' | 'account' | 'after', string>>;

type ListedMission = MissionInfo & { digest: string };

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
  /** The current versions, as `missionIds` last listed them. They name the teams and the scores. */
  missions: ListedMission[] = [];

  constructor(private readonly key: string) {}

  signOut(): void {
    this.access.abort();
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

  runs(query: RunQuery, limit: number): Promise<RunPage> {
    const given = Object.entries({ ...query, limit: String(limit) }).filter(([, value]) => value);
    return this.get(`runs?${new URLSearchParams(given).toString()}`);
  }

  levelFailures(limit: number): Promise<LevelFailurePage> {
    return this.get(`level-failures?limit=${limit}`);
  }

  run(id: string): Promise<RunRecord> {
    return this.get(path`runs/${id}`);
  }

  recording(run: string): Promise<Blob> {
    return this.call('GET', path`runs/${run}/replay`, (response) => response.blob(), DOWNLOAD_PATIENCE_MS);
  }

  async drain(server: string): Promise<void> {
    await this.call('POST', path`servers/${server}/drain`, (response) => response.text());
  }

  async closeRoom(server: string, room: string): Promise<void> {
    await this.call('DELETE', path`servers/${server}/rooms/${room}`, (response) => response.text());
  }

  private get<Answer>(route: string): Promise<Answer> {
    return this.call('GET', route, (response) => response.json() as Promise<Answer>);
  }

  private async call<Answer>(
    method: string,
    route: string,
    read: (response: Response) => Promise<Answer>,
    patienceMs = PATIENCE_MS,
  ): Promise<Answer> {
    const noAnswer = (): never => {
      throw new ApiError('The API does not answer.');
    };
    const headers = { Authorization: `Bearer ${this.key}` };
    const signal = AbortSignal.timeout(patienceMs);
    const response = await fetch(`api/v1/${route}`, { method, headers, signal, cache: 'no-store' }).catch(noAnswer);
    if (response.ok) return read(response).catch(noAnswer);
    if (response.status === 401) {
      this.wasRefused = true;
      this.signOut();
    }
    // A proxy's error is not in the API's format.
    const body = (await response.json().catch(() => null)) as Partial<ErrorBody> | null;
    const message = body?.message
      ? `The API says: ${body.message}.`
      : `The API does not answer (HTTP ${response.status}).`;
    throw new ApiError(message, response.status);
  }
}

function path(fixed: TemplateStringsArray, ...ids: string[]): string {
  return String.raw(fixed, ...ids.map(encodeURIComponent));
}
