/**
 * The host would not do what was asked, and changed nothing. Uncaught, it ends the run as any exception does.
 *
 * @group mission
 * @hideconstructor
 */
export class Refusal extends Error {
  override name = 'Refusal';
}

/** @internal The engine throws the error of a `result` as an `Error` with a `payload`. */
export function refusal(error: unknown): unknown {
  return error instanceof Error && 'payload' in error ? new Refusal(error.message) : error;
}
