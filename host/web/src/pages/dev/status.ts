import type { JsonValue, MissionInfo, RunResult } from '../../client/index.js';
import type { LogLine } from '../tool/log-panel.js';

/** The answer of `GET /dev/status`. */
export interface Status {
  /** Empty until a build has succeeded. */
  mission: string;
  info: MissionInfo | null;
  params: Record<string, Param>;
  /** Those of the map in play. */
  markers: Marker[];
  building: boolean;
  /** Why the last save didn't build. */
  problems: string | null;
  /** Why the settings don't suit the build. */
  refusal: string | null;
  warnings: string[];
  /** Why a level's mission failed. A run has that in its result. */
  failure: string | null;
  /** Changes with each restart. */
  joinUrl: string | null;
  log: LogLine[];
  result: RunResult | null;
  paused: boolean;
  tick: number;
  settings: Settings;
  /** The seed and the bots in play, also where the settings leave them open. */
  seed: number;
  bots: number;
  hasCheckpoint: boolean;
  fromCheckpoint: boolean;
}

export interface Param {
  type: 'number' | 'integer' | 'boolean' | 'string' | 'json';
  /** Null leaves the choice to the mission. */
  default: JsonValue;
  min: number | null;
  max: number | null;
  description: string;
}

export interface Marker {
  name: string;
  count: number;
}

/** The body of `PUT /dev/settings`. */
export interface Settings {
  params: Record<string, JsonValue>;
  /** Null for the fewest that the manifest allows. */
  bots: number | null;
  /** Null for a new one in each run. */
  seed: number | null;
  team: number;
}

/** Asks something of the server, and hands the keyboard back to the game if it is done. Resolves with why not, or ''. */
export type Command = (method: 'POST' | 'PUT', path: string, body: object) => Promise<string>;

export const isInPlay = ({ joinUrl, result, failure }: Status): boolean =>
  joinUrl !== null && result === null && failure === null;
