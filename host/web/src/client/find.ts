import { Refusal } from './refusal.js';

/** The API answers within this, even while it resumes the run. */
const ANSWER_MS = 10_000;

/** Asks the API where a run is played now. Gives its join URL, a refusal if it is over, or null to be asked again. */
export async function findRun(findUrl: string): Promise<string | Refusal | null> {
  try {
    const response = await fetch(findUrl, { signal: AbortSignal.timeout(ANSWER_MS) });
    const body = (await response.json()) as { joinUrl?: unknown; code?: unknown; message?: string };
    if (response.status === 410 && body.code === 'GONE') return new Refusal('noSuchRoom', body.message);
    return response.ok && typeof body.joinUrl === 'string' ? body.joinUrl : null;
  } catch {
    return null;
  }
}
