/** Players are told a result before the lobby has it, and its recording comes later still. */

import type { LobbyResult } from '../../../client/index.js';
import { pause } from '../pause.js';
import { fetchResult, LobbyError } from './api.js';

const ASK_AGAIN_MS = 1000;
const RESULT_TRIES = 4;
const RECORDING_TRIES = 10;

export async function awaitResult(run: string): Promise<LobbyResult> {
  for (let tries = 1; ; tries++) {
    try {
      return await fetchResult(run);
    } catch (error) {
      if (LobbyError.of(error).code !== 'NOT_FOUND' || tries === RESULT_TRIES) throw error;
    }
    await pause(ASK_AGAIN_MS);
  }
}

/** Whether the run has a recording, or gets one soon. */
export async function awaitRecording({ result, recorded }: LobbyResult): Promise<boolean> {
  for (let tries = 0; !recorded && tries < RECORDING_TRIES; tries++) {
    await pause(ASK_AGAIN_MS);
    ({ recorded } = await fetchResult(result.run));
  }
  return recorded;
}
