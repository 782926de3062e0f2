import { TICKS_PER_SECOND, type Client, type PhaseInfo, type RunResult, type VoteInfo } from '../../../client/index.js';
import { cue, from, type Cue, type Play } from './cue.js';

/** A mission's sound and a notice of one tick may arrive on either side of a state. */
const SAME_MOMENT_STATES = 1;
/** Notices this short are shown large, as the calls of a countdown. */
const CALL_LETTERS = 3;
const COUNTDOWN_BEEPS = 3;
const CLOCK_BEEPS = 5;
/** A ping is for the whole team, so it carries across any map. */
const PING_REACH_M = 600;
const RESULT_PATIENCE_S = 2;

/** The sounds of the HUD: countdowns, notices, pings, votes, the clock and results. */
export class Signals {
  private states = 0;
  /** The chime that waits to see whether the mission has a sound of its own for the moment, and since which state. */
  private held: { chime: Cue; since: number } | null = null;
  private missionSoundedAt = -Infinity;
  private phase: PhaseInfo | null = null;
  private countdownEndsAt: number | null = null;
  private readonly countdown = new LastSeconds(COUNTDOWN_BEEPS);
  private readonly clock = new LastSeconds(CLOCK_BEEPS);
  private vote: VoteInfo | null = null;

  /** `now` is in milliseconds. */
  constructor(
    private readonly client: Client,
    private readonly play: Play,
    private readonly now = () => performance.now(),
  ) {
    client.on('state', () => this.states++);
    client.on('welcome', () => (this.phase = null));
    client.on('phase', (phase) => this.phaseChanged(phase));
    client.on('notice', ({ text }) => this.hold(noticeChime(text)));
    client.on('refused', () => play(cue('beep', { pitch: 0.5, volume: 0.6 })));
    client.on('vote', (vote) => this.voted(vote));
    client.on('ping', ({ position, entity }) => play(cue('ping', from(position, PING_REACH_M, entity))));
    client.on('result', ({ result }) => {
      this.held = null;
      play({ ...resultChime(result, client), patienceS: RESULT_PATIENCE_S });
    });
  }

  /** The player has heard one of the mission's own sounds. */
  missionSounded(): void {
    this.missionSoundedAt = this.states;
  }

  /** Call once a frame, after the mission's sounds. */
  update(tick: number): void {
    const { held, countdownEndsAt, client } = this;
    if (held && this.states > held.since + SAME_MOMENT_STATES) {
      if (this.missionSoundedAt < held.since - SAME_MOMENT_STATES) this.play(held.chime);
      this.held = null;
    }
    // A replay's phases come at its own speed, so the wall clock can't count them down.
    const counts = countdownEndsAt !== null && client.show.rate === 1;
    if (this.countdown.passes(counts ? (countdownEndsAt - this.now()) / 1000 : null)) this.play(cue('beep'));
    const clock = this.phase?.gate === 'live' && this.phase.phase === 'live' ? client.hud.clock : null;
    if (this.clock.passes(clock && (clock.endsTick - tick) / TICKS_PER_SECOND) && !held) {
      this.hold(cue('beep', { pitch: 1.5, volume: 0.5 }));
    }
  }

  private hold(chime: Cue): void {
    this.held = { chime, since: this.held?.since ?? this.states };
  }

  private phaseChanged(phase: PhaseInfo): void {
    const { gate, endsInS } = phase;
    const counts = endsInS !== null && gate !== null && gate !== 'live' && gate !== 'endGrace';
    this.countdownEndsAt = counts ? this.now() + endsInS * 1000 : null;
    const before = this.phase;
    this.phase = phase;
    // Whoever joins in mid-round has seen no change.
    if (!before || before.gate === gate) return;
    if (gate === 'live') this.play(cue('go', { patienceS: 0.5 }));
    // The round's end sinks by a fifth.
    if (gate === 'endGrace' && phase.phase !== 'ended') this.hold(cue('notice', { pitch: 2 / 3 }));
  }

  private voted(vote: VoteInfo): void {
    const wasOpen = this.vote?.status === 'open' && this.vote.target === vote.target;
    this.vote = vote;
    if (vote.status !== 'open') this.hold(cue('notice', { pitch: vote.status === 'passed' ? 1 : 0.75 }));
    else this.play(wasOpen ? cue('click') : cue('notice', { pitch: 1.5 }));
  }
}

/** Says when a count enters each of its last seconds. */
class LastSeconds {
  private shown: number | null = null;

  constructor(private readonly count: number) {}

  passes(secondsLeft: number | null): boolean {
    const before = this.shown;
    this.shown = secondsLeft === null ? null : Math.ceil(secondsLeft);
    return this.shown !== null && this.shown < (before ?? Infinity) && this.shown >= 1 && this.shown <= this.count;
  }
}

function noticeChime(text: string): Cue {
  if (text.length > CALL_LETTERS) return cue('notice', { volume: 0.7 });
  return cue(/^\d+$/.test(text) ? 'beep' : 'go');
}

function resultChime({ outcome, winner, seats }: RunResult, { welcome }: Client): Cue {
  const place = seats.find(({ seat }) => seat === welcome?.seat)?.place;
  if (outcome === 'abandoned' || outcome === 'error') return cue('notice', { pitch: 0.5 });
  if (outcome === 'failed') return cue('failure');
  if (place !== undefined) return cue(place === 1 ? 'fanfare' : 'success');
  if (outcome === 'draw') return cue('success', { pitch: 0.75 });
  return cue(outcome === 'complete' || winner === welcome?.team ? 'fanfare' : 'failure');
}
