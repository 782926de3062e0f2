// What a reference room must deliver, on either server.

export const PLAYERS_PER_ROOM = 8;
export const TICKS_PER_S = 60;
export const STATES_PER_S = 20;
export const INPUTS_PER_S = 30;
/** A room counts only while it gets this share of its ticks and of its states. */
export const PACE_SHARE = 0.98;

/** What both loads print. Each also writes `measuring` and `measured` to standard error, around its window. */
export interface LoadReport {
  rooms: number;
  roomsKeepingPace: number;
  seconds: number;
  statesPerS: { min: number; mean: number };
  /** WebSocket payloads and frame headers. */
  bytesPerPlayerS: number;
  errors: Record<string, number>;
}
