import type { Recording } from './library.js';

/** How a voice is to sound now. */
export interface Tuning {
  gain: number;
  pan: number;
  pitch: number;
  dullness: number;
}

/** Changes are spread over about this long, so that frames aren't heard as steps. */
const FOLLOW_LAG_S = 0.04;
/** A smaller change isn't heard, and isn't worth a message to the audio thread. */
const LEAST_CHANGE = 0.003;
const BRIGHTEST_HZ = 16_000;
const DULLEST_HZ = 1500;
/** For a recording that goes round, played once. */
const ONCE_FADE_IN_S = 0.03;
const ONCE_FADE_OUT_S = 0.4;

/** One recording as it plays. */
export class Voice {
  ended = false;

  private readonly source: AudioBufferSourceNode;
  private readonly level: GainNode;
  private readonly fader: GainNode;
  private readonly panner: StereoPannerNode;
  private readonly startedAt: number;
  private readonly lastsS: number;
  private readonly tuning: Tuning;

  /** With `loop` it goes on until it is stopped, from a share of the way through. */
  constructor(
    private readonly bus: AudioNode,
    { buffer, goesRound }: Recording,
    tuning: Tuning,
    loop?: { fadeInS: number; from: number },
  ) {
    const { context } = bus;
    const now = (this.startedAt = context.currentTime);
    this.tuning = { ...tuning };
    this.lastsS = loop ? Infinity : buffer.duration / tuning.pitch;
    this.source = new AudioBufferSourceNode(context, { buffer, loop: !!loop, playbackRate: tuning.pitch });
    this.level = new GainNode(context, { gain: tuning.gain });
    this.panner = new StereoPannerNode(context, { pan: tuning.pan });

    const fadeInS = loop?.fadeInS ?? (goesRound ? ONCE_FADE_IN_S : 0);
    this.fader = new GainNode(context, { gain: fadeInS > 0 ? 0 : 1 });
    if (fadeInS > 0) this.fade(1, now, fadeInS);
    if (!loop && goesRound) {
      const fadeOutS = Math.min(ONCE_FADE_OUT_S, this.lastsS / 2);
      this.fade(0, now + this.lastsS - fadeOutS, fadeOutS);
    }

    // A loop moves about, and a filter that follows is dear.
    const dulled = loop || tuning.dullness === 0 ? this.source : this.source.connect(lowpass(context, tuning.dullness));
    dulled.connect(this.level).connect(this.fader).connect(this.panner).connect(bus);
    this.source.onended = () => {
      this.ended = true;
      this.panner.disconnect();
    };
    this.source.start(now, (loop?.from ?? 0) * buffer.duration);
  }

  /** How much it would be missed: a sound that is played once dies away as it goes. */
  get weight(): number {
    return this.tuning.gain * Math.max(0, 1 - this.ageS / this.lastsS);
  }

  get ageS(): number {
    return this.bus.context.currentTime - this.startedAt;
  }

  tune(tuning: Tuning): void {
    this.follow('gain', this.level.gain, tuning);
    this.follow('pan', this.panner.pan, tuning);
    this.follow('pitch', this.source.playbackRate, tuning);
  }

  stop(fadeS: number): void {
    const now = this.bus.context.currentTime;
    this.fade(0, now, fadeS);
    this.source.stop(now + 1.5 * fadeS);
  }

  /** It starts from whatever the gain is by then, so one fade can cut into another without a click. */
  private fade(gain: number, at: number, seconds: number): void {
    this.fader.gain.setTargetAtTime(gain, at, seconds / 4);
  }

  private follow(name: keyof Tuning, param: AudioParam, tuning: Tuning): void {
    if (Math.abs(tuning[name] - this.tuning[name]) < LEAST_CHANGE) return;
    this.tuning[name] = tuning[name];
    param.setTargetAtTime(tuning[name], this.bus.context.currentTime, FOLLOW_LAG_S);
  }
}

function lowpass(context: BaseAudioContext, dullness: number): BiquadFilterNode {
  // A headset in a call may run at 16 kHz, and a browser warns of a filter above half of that.
  const frequency = Math.min(BRIGHTEST_HZ * (DULLEST_HZ / BRIGHTEST_HZ) ** dullness, 0.45 * context.sampleRate);
  return new BiquadFilterNode(context, { type: 'lowpass', frequency, Q: -3 });
}
