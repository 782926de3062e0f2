/** What runs in Chromium: one player, on the real client library. */

import { distance, join, type Client, type Transport, type View } from '../../../host/web/src/client/index.js';
import { Shooter } from '../feel/duel.js';
import { Restless } from '../feel/restless.js';
import { correctionsDuring, play, seeded, settle } from '../feel/rig.js';
import { markEnd, Tapper } from './taps.js';

/** In milliseconds. A fresh state is one that is newer than any before. */
export interface Gaps {
  freshStates: number[];
  /** Long ones mean that the machine was busy. */
  frames: number[];
}

/** Time for the last input to arrive, also after TCP has lost it several times. */
const LAST_INPUT_S = 3;

export class Player {
  private joined: Client | null = null;
  private readonly gaps: Gaps = { freshStates: [], frames: [] };

  /** Returns the milliseconds until the first state. Without a `transport`, the library chooses. */
  async join(joinUrl: string, transport?: Transport): Promise<number> {
    const start = performance.now();
    this.joined = await join(joinUrl, { transport });
    const joinMs = performance.now() - start;
    await settle(this.joined);
    return joinMs;
  }

  place() {
    const { welcome, state, transport } = this.client;
    return { transport, seat: welcome?.seat, pawn: state?.you };
  }

  gapsSoFar(): Gaps {
    return this.gaps;
  }

  /** Runs, turns and jumps. Returns the corrections, in metres. */
  walk(seconds: number): Promise<number[]> {
    const hands = new Restless(seeded(2));
    return correctionsDuring(this.client, () =>
      this.measure(seconds, (_, elapsedS) => this.client.setInput(hands.input(elapsedS))),
    );
  }

  /** Returns how often it pulled the trigger. */
  async shoot(seconds: number, targetId: number): Promise<number> {
    const hands = new Shooter();
    let pulls = 0;
    await this.measure(seconds, (view, elapsedS) => {
      const target = view.entity(targetId);
      const input = target ? hands.input(elapsedS, view, target) : {};
      if (input.fire) pulls++;
      this.client.setInput(input);
    });
    await this.rest();
    return pulls;
  }

  /** Stands still, so that no stream of looks carries a lost press along. Returns the abilities that it pressed. */
  async tap(seconds: number): Promise<string[]> {
    const hands = new Tapper(seeded(3));
    await this.measure(seconds, (_, elapsedS) => hands.frame(this.client, elapsedS));
    await this.rest();
    markEnd(this.client);
    await this.rest();
    return hands.pressed;
  }

  /** Whether the server moves the pawn when the player walks. */
  async canWalk(): Promise<boolean> {
    const { client } = this;
    const told = () => client.state?.entities.find(({ id }) => id === client.state?.you)?.position;
    const start = told();
    const hasMoved = (now = told()) => start !== undefined && now !== undefined && distance(now, start) > 2;
    client.setInput({ move: [0, 1] });
    await play(client, 5, () => hasMoved());
    return hasMoved();
  }

  private get client(): Client {
    if (!this.joined) throw new Error('the player has not joined');
    return this.joined;
  }

  private async measure(seconds: number, frame: (view: View, elapsedS: number) => void): Promise<void> {
    const [sinceState, sinceFrame] = [stopwatch(), stopwatch()];
    let newest = this.client.state?.tick ?? 0;
    const stop = this.client.on('state', ({ tick }) => {
      if (tick > newest) this.gaps.freshStates.push(sinceState());
      newest = Math.max(newest, tick);
    });
    await play(this.client, seconds, (view, elapsedS) => {
      this.gaps.frames.push(sinceFrame());
      frame(view, elapsedS);
    });
    stop();
    // Or states that stopped for good would leave no gap.
    this.gaps.freshStates.push(sinceState());
  }

  private rest(): Promise<void> {
    return play(this.client, LAST_INPUT_S, () => this.client.setInput({}));
  }
}

/** Each call gives the milliseconds since the last. */
function stopwatch(): () => number {
  let last = performance.now();
  return () => {
    const before = last;
    last = performance.now();
    return last - before;
  };
}

Object.assign(globalThis, { player: new Player() });
