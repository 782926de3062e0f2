import type { Outcome } from '../../client/index.js';
import type { Tone } from './parts.js';
import type { RunRecord } from './wire.js';

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  hourCycle: 'h23',
});
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export const dateAndTime = (timestamp: string): string => DATE_AND_TIME.format(new Date(timestamp));
export const timeOfDay = (epochMs: number): string => TIME.format(epochMs);
export const amount = (value: number): string => value.toLocaleString(undefined, { maximumFractionDigits: 1 });
export const seconds = (value: number): string => `${amount(value)} s`;
/** For figures that run to billions, such as fuel. */
export const roughly = (value: number): string =>
  value.toLocaleString(undefined, { notation: 'compact', maximumSignificantDigits: 3 });
export const milliseconds = (value: number): string => `${amount(value)} ms`;

/** A reason on one line, without its backtrace. A panic's message is on the line after its place. */
export const gistOf = (reason: string): string => (reason.split('\n    in ', 1)[0] ?? '').replace(/\s+/g, ' ');

export const OUTCOME_TONES: Record<Outcome, Tone> = {
  complete: 'good',
  won: 'good',
  draw: '',
  failed: 'warn',
  abandoned: 'dim',
  error: 'bad',
};

/** The outcome of a run that has one, and otherwise its status. */
export function verdictOf({ status, result }: RunRecord): [word: string, tone: Tone] {
  if (result) return [result.outcome, OUTCOME_TONES[result.outcome]];
  return [status, status === 'lost' ? 'bad' : status === 'closed' ? 'dim' : ''];
}

const WHY_NO_RESULT: Partial<Record<string, string>> = {
  noShow: 'Nobody came',
  roomVanished: 'Its server no longer has the room',
  serverSilent: 'Its server stopped answering',
  closedByBackend: 'Closed by the backend or an operator',
};

export function reasonOf({ reason, result }: RunRecord): string {
  if (result) return result.reason ?? '';
  return reason === null ? '' : (WHY_NO_RESULT[reason] ?? reason);
}
