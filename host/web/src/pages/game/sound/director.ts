import type { Client, Vec3, View } from '../../../client/index.js';
import { clamp } from '../../../client/math.js';
import type { Caption } from './caption.js';
import { Captioner } from './captioner.js';
import { Collisions } from './collisions.js';
import type { Cue, Loops } from './cue.js';
import { Footfalls } from './footfalls.js';
import { Happenings } from './happenings.js';
import { EVERYWHERE, hear, UNHEARD, type Heard, type Listener } from './hearing.js';
import type { Mixer, Placed } from './mixer.js';
import { Signals } from './signals.js';
import { Surroundings } from './surroundings.js';
import { Traffic } from './traffic.js';

export interface Frame {
  view: View;
  listener: Listener;
  /** Since the last frame, by the wall clock. */
  seconds: number;
}

export type Speakers = Pick<Mixer, 'play' | 'loop' | 'setMusic' | 'follow'>;

/** The mission's sounds that wait for a frame. */
const MOST_WAITING = 64;
/** A mission's sound may be a file that is still on its way. */
const MISSION_PATIENCE_S = 3;
/** In a faster replay steps and knocks would be a rattle, and in a slower one movement comes in jerks. */
const DETAILED_RATES = { least: 0.5, most: 2 };
/** A mission's sound that is fainter than this doesn't stand in for a notice's chime. */
const NOTICED_GAIN = 0.05;

/** Decides what sounds, where, and in what words. It needs no audio, so captions go on without any. */
export class Director {
  private frame: Frame | null = null;
  private clockS = 0;
  private waiting: Cue[] = [];
  private readonly captioner: Captioner;
  private readonly happenings: Happenings;
  private readonly signals: Signals;
  private readonly footfalls: Footfalls;
  private readonly collisions: Collisions;
  private readonly traffic = new Traffic();

  /** `speakers` gives null while nothing can be heard. */
  constructor(
    private readonly client: Client,
    private readonly speakers: () => Speakers | null,
    onCaption: (caption: Caption) => void,
  ) {
    const play = (cue: Cue) => void this.play(cue);
    this.captioner = new Captioner(onCaption);
    this.happenings = new Happenings(client, play);
    this.signals = new Signals(client, play);
    this.footfalls = new Footfalls(play);
    this.collisions = new Collisions(play);
    client.on('moments', ({ moments }) => {
      const sounds = moments.filter((moment) => moment.kind === 'sound');
      this.waiting = [...this.waiting, ...sounds].slice(-MOST_WAITING);
    });
    // After each of these the world is another at once, and the difference is nothing that happened.
    for (const type of ['welcome', 'map', 'playback'] as const) client.on(type, () => this.forgetWorld());
  }

  update(frame: Frame): void {
    const { client } = this;
    const { rate } = client.show;
    this.frame = frame;
    this.clockS += frame.seconds;
    if (rate === 0) {
      this.skip();
      return;
    }
    for (const sound of this.waiting.splice(0)) {
      const { gain } = this.play({ ...sound, patienceS: MISSION_PATIENCE_S });
      if (gain * sound.volume > NOTICED_GAIN) this.signals.missionSounded();
    }
    this.signals.update(frame.view.tick);

    const around = new Surroundings(frame.view, client.show, frame.listener.position, frame.seconds);
    this.happenings.update(around);
    const speakers = this.speakers();
    // Movement has no captions, so nobody need follow it in silence.
    if (speakers && rate >= DETAILED_RATES.least && rate <= DETAILED_RATES.most) {
      this.footfalls.update(around);
      this.collisions.update(around);
    } else {
      this.forgetMovement();
    }
    this.updateLoops(around, speakers);
    speakers?.setMusic(client.phase?.phase === 'ended' ? null : client.show.music);
    speakers?.follow();
  }

  ownShot(): void {
    const pawn = this.frame?.view.pawn;
    if (pawn) this.happenings.ownShot(pawn);
  }

  /** Plays and captions a sound, once. Returns how it comes across. */
  play(cue: Cue): Heard {
    const listen = this.follow(cue);
    const heard = listen();
    if (!cue.captionsUnseen || heard.side !== null) this.captioner.once(cue, heard, this.clockS);
    if (heard.gain > 0) this.speakers()?.play(this.placed(cue, listen));
    return heard;
  }

  /** Drops what has happened since the last frame. */
  skip(): void {
    this.waiting = [];
    this.forgetWorld();
  }

  private updateLoops(around: Surroundings, speakers: Speakers | null): void {
    const { show, status, phase } = this.client;
    const loops: Loops = new Map();
    // In an outage and behind the result the world stands still.
    if (status.is === 'connected' && phase?.phase !== 'ended') {
      for (const [key, sound] of show.sounds) loops.set(`mission ${key}`, sound);
      if (speakers) this.traffic.addTo(loops, around);
    }
    const inEarshot = [...loops]
      .map(([key, cue]) => ({ key, cue, heard: this.follow(cue)() }))
      .filter(({ heard }) => heard.gain > 0);
    this.captioner.loops(inEarshot, this.clockS);
    speakers?.loop(new Map(inEarshot.map(({ key, cue, heard }) => [key, this.placed(cue, () => heard)])));
  }

  /** Gives how a cue comes across in the latest frame. On an entity that has gone, it stays where that last was. */
  private follow({ at, reach }: Cue): () => Heard {
    // A view lags behind the state that a new entity comes with.
    const newest = () => this.client.state?.entities.find(({ id }) => id === at?.entity)?.position;
    let place: Vec3 | null = null;
    return () => {
      const { frame } = this;
      if (!at) return EVERYWHERE;
      const holder = frame?.view.entity(at.entity);
      if (frame && holder) place = frame.view.centerOf(holder);
      place ??= (at.entity === null ? null : newest()) ?? at.position;
      return frame && place ? hear(frame.listener, place, reach) : UNHEARD;
    };
  }

  private placed(cue: Cue, listen: () => Heard): Placed {
    // A replay's speed shows in the pitch, but only a little: in full it would leave nothing to recognise.
    const pitch = cue.pitch * clamp(this.client.show.rate ** 0.25, 0.7, 1.3);
    const tuning = () => {
      const { gain, pan, dullness } = listen();
      return { gain: gain * cue.volume, pan, dullness, pitch };
    };
    return { cue, tuning };
  }

  private forgetWorld(): void {
    this.happenings.forget();
    this.traffic.forget();
    this.forgetMovement();
  }

  private forgetMovement(): void {
    this.footfalls.forget();
    this.collisions.forget();
  }
}
