import { onPreference, preferences } from '../preferences.js';

/** Where voices are plugged in. */
export interface Buses {
  context: AudioContext;
  effects: GainNode;
  music: GainNode;
}

/** Safari starts audio only inside one of these. */
const GESTURES = ['pointerup', 'touchend', 'click', 'keydown'] as const;
const VOLUME_LAG_S = 0.02;
/** By then the volume is down, and the device can rest without a click. */
const SUSPEND_AFTER_MS = 200;
const LIMITER = { threshold: -8, knee: 4, ratio: 20, attack: 0.002, release: 0.2 };

/** The way to the speakers: it opens when the browser allows, follows the player's settings, and rests when silent. */
export class Output {
  private graph: (Buses & { master: GainNode }) | null = null;
  private held = false;
  private unavailable = typeof AudioContext === 'undefined';
  private suspending: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly listener: { opened: (buses: Buses) => void; silenced: () => void }) {
    for (const type of GESTURES) document.addEventListener(type, (event) => this.gesture(event), { capture: true });
    document.addEventListener('visibilitychange', () => this.apply());
    for (const name of ['volume', 'music', 'muted'] as const) onPreference(name, () => this.apply());
  }

  get sounding(): boolean {
    return this.wanted && this.graph?.context.state === 'running';
  }

  /** Call once a frame: a gamepad, or a click in the page round this one, allows audio without any event here. */
  poll(): void {
    if (!this.graph && wasActivated() === true) this.open();
  }

  /** Keeps it silent, whatever the settings. */
  hold(held: boolean): void {
    if (held === this.held) return;
    this.held = held;
    this.apply();
  }

  private get wanted(): boolean {
    return !this.held && !document.hidden && !preferences.muted && preferences.volume > 0;
  }

  private gesture(event: Event): void {
    // Escape, or a touch that scrolls, allows nothing, and the browser would warn of an attempt.
    if (!(wasActivated() ?? (event.isTrusted && (event as KeyboardEvent).key !== 'Escape'))) return;
    if (!this.graph) this.open();
    else if (this.wanted && !this.sounding) this.apply();
  }

  private open(): void {
    if (!this.wanted || this.unavailable) return;
    let context: AudioContext;
    try {
      context = new AudioContext();
    } catch {
      this.unavailable = true;
      return;
    }
    const master = new GainNode(context, { gain: 0 });
    const limiter = new DynamicsCompressorNode(context, LIMITER);
    const effects = new GainNode(context);
    const music = new GainNode(context, { gain: preferences.music });
    effects.connect(limiter);
    music.connect(limiter);
    limiter.connect(master).connect(context.destination);
    this.graph = { context, effects, music, master };
    this.apply();
    this.listener.opened(this.graph);
  }

  private apply(): void {
    if (!this.graph) return;
    const { context, master, music } = this.graph;
    // Squared, a slider's travel is about even to the ear.
    master.gain.setTargetAtTime(this.wanted ? preferences.volume ** 2 : 0, context.currentTime, VOLUME_LAG_S);
    music.gain.setTargetAtTime(preferences.music, context.currentTime, VOLUME_LAG_S);
    clearTimeout(this.suspending);
    // A device that refuses is tried again at the next gesture.
    if (this.wanted) return void context.resume().catch(() => undefined);
    this.listener.silenced();
    this.suspending = setTimeout(() => void context.suspend().catch(() => undefined), SUSPEND_AFTER_MS);
  }
}

/** Undefined in a browser that doesn't say. */
const wasActivated = () => (navigator as Partial<Navigator>).userActivation?.hasBeenActive;
