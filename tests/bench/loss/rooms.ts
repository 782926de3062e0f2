import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '../../browser/support/server.js';
import { SERVER } from './link.js';
import { ABILITIES, END_MARK } from './taps.js';

const FIELD = `
box at 0 -1 0 size 400 1 400
spawn at 0 0 0 repeat 4 step 3 0 0
`;
/** A target that outlasts every shot. */
const TOUGH_PLAYERS = '[people.player]\nhealth = 1000000\n';
const LOG_WAIT_S = 30;

/** The real server, and the rooms that the measurements play in. This process reaches it without the link. */
export class Rooms {
  private constructor(
    private readonly server: Server,
    private readonly probe: string,
  ) {}

  static async start(): Promise<Rooms> {
    const server = await Server.start(['serve', '--bind', SERVER.address]);
    return new Rooms(server, await server.publishProbeOn(FIELD, TOUGH_PLAYERS + ABILITIES));
  }

  /** The join URL of a `city` that has no other player to bump into. */
  async city(account: string): Promise<string> {
    return (await this.ask<{ joinUrl: string }>('levels/city/play', { account, private: account })).joinUrl;
  }

  /** A run on an empty field, whose mission logs every press of an ability. */
  field(...accounts: string[]) {
    const seats = accounts.map((account) => ({ account }));
    const params = { report: ['abilities'] } as unknown as Record<string, number>;
    return this.server.openRun({ mission: this.probe, seats, params });
  }

  /** Closes the run, since the API has the end of a log only then. */
  async finalLog(run: string): Promise<string[]> {
    await this.server.closeRun(run);
    for (let waitedS = 0; waitedS < LOG_WAIT_S; waitedS++) {
      await sleep(1000);
      const { lines, dropped } = await this.ask<{ lines: { text: string }[]; dropped: number }>(`runs/${run}/log`);
      if (dropped > 0) throw new Error('the log is too long to be kept whole: measure for less time');
      const texts = lines.map(({ text }) => text);
      if (texts.includes(END_MARK)) return texts;
    }
    throw new Error(`the end of the log has not come in ${LOG_WAIT_S} s`);
  }

  private async ask<Answer>(path: string, body?: object): Promise<Answer> {
    const headers = { Authorization: `Bearer ${this.server.key}`, 'Content-Type': 'application/json' };
    const request = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    const response = await fetch(`${this.server.url}/api/v1/${path}`, { headers, ...request });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return (await response.json()) as Answer;
  }
}
