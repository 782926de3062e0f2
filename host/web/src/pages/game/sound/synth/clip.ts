/**
 * The toolkit that the built-in sounds are made with: mono samples, and steps that change them in place.
 * Times are in seconds. Nothing here needs Web Audio, so it runs in a worker and in Node.
 */

export const SAMPLE_RATE = 32_000;
export const TAU = 2 * Math.PI;

/** A value, or how it changes with time. */
export type Curve = number | ((time: number) => number);

/** Curves are read once in so many samples, which is twice a millisecond. */
const BLOCK = 16;
/** The ear judges loudness over about this long. */
const LOUDNESS_WINDOW_S = 0.15;
/** Below this, sound counts for less: the ear is dull to it, and a phone can't play it. */
const LOUDNESS_FLOOR_HZ = 120;
/** The echoes of a small hall, in samples. They share no factor, so they don't ring on one note. */
const ECHO_DELAYS = [947, 1123, 1279, 1433];
const DIFFUSION_DELAYS = [331, 113];

export const samplesIn = (seconds: number): number => Math.round(seconds * SAMPLE_RATE);

export class Clip {
  constructor(readonly samples: Float32Array<ArrayBuffer>) {}

  static silence(seconds: number): Clip {
    return new Clip(new Float32Array(samplesIn(seconds)));
  }

  /** A curve's value at each sample. */
  static of(seconds: number, curve: Curve): Clip {
    const clip = Clip.silence(seconds);
    clip.samples.fill(1);
    return clip.gain(curve);
  }

  get seconds(): number {
    return this.samples.length / SAMPLE_RATE;
  }

  get peak(): number {
    let peak = 0;
    for (let i = 0; i < this.samples.length; i++) peak = Math.max(peak, Math.abs(this.samples[i] ?? 0));
    return peak;
  }

  /** The RMS of its loudest stretch. */
  get loudness(): number {
    const { samples } = this.copy().highpass(LOUDNESS_FLOOR_HZ);
    const window = samplesIn(LOUDNESS_WINDOW_S);
    let energy = 0;
    let most = 0;
    for (let i = 0; i < samples.length; i++) {
      const entering = samples[i] ?? 0;
      const leaving = i < window ? 0 : (samples[i - window] ?? 0);
      energy += entering * entering - leaving * leaving;
      most = Math.max(most, energy);
    }
    return Math.sqrt(most / window);
  }

  copy(): Clip {
    return new Clip(this.samples.slice());
  }

  gain(curve: Curve): this {
    const { samples } = this;
    let gain = valueAt(curve, 0);
    for (let start = 0; start < samples.length; start += BLOCK) {
      const slope = (valueAt(curve, start + BLOCK) - gain) / BLOCK;
      const end = Math.min(start + BLOCK, samples.length);
      for (let i = start; i < end; i++, gain += slope) samples[i] = (samples[i] ?? 0) * gain;
    }
    return this;
  }

  /** Rises, and then dies away to a third in each `decay`. */
  struck(decay: number, attack = 0.002): this {
    return this.gain((time) => Math.min(1, time / attack) * Math.exp(-time / decay)).faded(0, this.seconds / 4);
  }

  /** Starts and ends in silence. */
  faded(attack: number, release: number): this {
    const { samples } = this;
    const rising = Math.min(samplesIn(attack), samples.length);
    const falling = Math.min(samplesIn(release), samples.length);
    for (let i = 0; i < rising; i++) samples[i] = (samples[i] ?? 0) * eased(i / rising);
    for (let i = 0, at = samples.length - 1; i < falling; i++, at--) {
      samples[at] = (samples[at] ?? 0) * eased(i / falling);
    }
    return this;
  }

  /** Mixes another in. What reaches past the end is lost. */
  add(other: Clip, gain = 1, at = 0): this {
    const { samples } = this;
    const start = samplesIn(at);
    const count = Math.min(other.samples.length, samples.length - start);
    for (let i = 0; i < count; i++) samples[start + i] = (samples[start + i] ?? 0) + (other.samples[i] ?? 0) * gain;
    return this;
  }

  /** Rounds its peaks off, which adds grit. */
  driven(amount: number): this {
    const { samples } = this;
    for (let i = 0; i < samples.length; i++) samples[i] = Math.tanh((samples[i] ?? 0) * amount);
    return this;
  }

  lowpass(hz: Curve, resonance = 0.7): this {
    return this.filter(hz, resonance, [1, 0, 0]);
  }

  bandpass(hz: Curve, resonance = 1): this {
    return this.filter(hz, resonance, [0, 1 / resonance, 0]);
  }

  highpass(hz: Curve): this {
    return this.filter(hz, 0.7, [0, 0, 1]);
  }

  /** Its reverberation alone, by Schroeder's method. Two with different `spread` make a stereo pair. */
  echoes(decay: number, spread = 0): Clip {
    const { samples } = this.copy().lowpass(3500);
    const wet = new Float32Array(samples.length);
    for (const delay of ECHO_DELAYS) {
      const line = new Float32Array(delay + spread);
      const feedback = Math.exp(-line.length / samplesIn(decay));
      let dulled = 0;
      for (let i = 0, at = 0; i < samples.length; i++, at = at + 1 < line.length ? at + 1 : 0) {
        dulled += 0.6 * ((line[at] ?? 0) - dulled);
        line[at] = (samples[i] ?? 0) + dulled * feedback;
        wet[i] = (wet[i] ?? 0) + dulled / ECHO_DELAYS.length;
      }
    }
    for (const delay of DIFFUSION_DELAYS) {
      const line = new Float32Array(delay + spread);
      for (let i = 0, at = 0; i < wet.length; i++, at = at + 1 < line.length ? at + 1 : 0) {
        const delayed = line[at] ?? 0;
        const fed = (wet[i] ?? 0) + 0.6 * delayed;
        line[at] = fed;
        wet[i] = delayed - 0.6 * fed;
      }
    }
    return new Clip(wet);
  }

  inRoom(share: number, decay = 0.2): this {
    return this.add(this.echoes(decay), share);
  }

  /** A loop of notes: what rings on past `seconds` sounds over the start. */
  folded(seconds: number): Clip {
    const end = samplesIn(seconds);
    return new Clip(this.samples.slice(0, end)).add(new Clip(this.samples.subarray(end)));
  }

  /** A loop of noise: what lies past `seconds` fades out over the start, at an even power. */
  crossfaded(seconds: number): Clip {
    const overlap = this.seconds - seconds;
    const share = (time: number) => (time < seconds ? time / overlap : (this.seconds - time) / overlap);
    return this.gain((time) => Math.sin((TAU / 4) * Math.min(1, share(time)))).folded(seconds);
  }

  /** A loop of something that repeats exactly, once its filters have settled. */
  last(seconds: number): Clip {
    return new Clip(this.samples.slice(-samplesIn(seconds)));
  }

  /** A state-variable filter, which stays stable however fast it is swept. */
  private filter(hz: Curve, resonance: number, [lows, band, highs]: [number, number, number]): this {
    const { samples } = this;
    const damping = 1 / resonance;
    let first = 0;
    let second = 0;
    for (let start = 0; start < samples.length; start += BLOCK) {
      const tuning = Math.tan(Math.PI * Math.min(0.45, valueAt(hz, start) / SAMPLE_RATE));
      const scale = 1 / (1 + tuning * (tuning + damping));
      const end = Math.min(start + BLOCK, samples.length);
      for (let i = start; i < end; i++) {
        const high = ((samples[i] ?? 0) - (damping + tuning) * first - second) * scale;
        const middle = tuning * high + first;
        const low = tuning * middle + second;
        first = tuning * high + middle;
        second = tuning * middle + low;
        samples[i] = lows * low + band * middle + highs * high;
      }
    }
    return this;
  }
}

const valueAt = (curve: Curve, sample: number) => (typeof curve === 'number' ? curve : curve(sample / SAMPLE_RATE));
const eased = (share: number) => share * share * (3 - 2 * share);
