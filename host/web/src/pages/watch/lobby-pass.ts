import { LobbyError, openReplay } from '../common/party/api.js';
import { awaitRecording, awaitResult } from '../common/party/results.js';
import { tabStorage } from '../common/storage.js';
import type { Pass } from '../tool/backend.js';

/** The way into the replay of a game from the lobby. The server closes one that nobody has watched for a while. */
export class LobbyPass implements Pass {
  readonly words = { refused: '', silent: 'The server cannot be reached.' };
  /** Kept over a reload, since a server shows only a few replays at once. */
  token: string;

  constructor(
    private readonly run: string,
    private readonly refused: (error: LobbyError) => void,
  ) {
    this.token = tabStorage.get(`replay:${run}`) ?? '';
  }

  async renew(): Promise<boolean> {
    try {
      const isRecorded = await awaitRecording(await awaitResult(this.run));
      if (!isRecorded) throw new LobbyError('This game has no recording.', 'NOT_FOUND', false);
      ({ token: this.token } = await openReplay(this.run));
      tabStorage.set(`replay:${this.run}`, this.token);
      return true;
    } catch (error) {
      this.refused(LobbyError.of(error));
      return false;
    }
  }
}
