import type { BuiltInSound } from '../../../client/index.js';

export interface Entry {
  /** A `brief` sound starts and ends in silence. The others go round, and are faded when they are played once. */
  form: 'brief' | 'steady' | 'music';
  /** A multiple of the usual loudness. What is shrill, frequent or never stops is below it. */
  level: number;
  /** Only for what tells a player something that the screen may not. */
  caption?: string;
}

export const CATALOGUE: Record<BuiltInSound, Entry> = {
  shot: { form: 'brief', level: 1, caption: 'Gunfire' },
  swing: { form: 'brief', level: 0.7 },
  launch: { form: 'brief', level: 1, caption: 'Something is launched' },
  reload: { form: 'brief', level: 0.5 },
  hit: { form: 'brief', level: 0.8 },
  hurt: { form: 'brief', level: 0.9 },
  death: { form: 'brief', level: 0.9 },
  explosion: { form: 'brief', level: 1.6, caption: 'Explosion' },
  impact: { form: 'brief', level: 1.1 },
  step: { form: 'brief', level: 0.4 },
  jump: { form: 'brief', level: 0.6 },
  land: { form: 'brief', level: 0.7 },
  engine: { form: 'steady', level: 0.6 },
  skid: { form: 'steady', level: 0.6 },
  boost: { form: 'steady', level: 0.7 },
  horn: { form: 'brief', level: 0.9, caption: 'Horn' },
  door: { form: 'brief', level: 0.8 },
  click: { form: 'brief', level: 0.4 },
  beep: { form: 'brief', level: 0.8 },
  go: { form: 'brief', level: 0.9 },
  notice: { form: 'brief', level: 0.7 },
  ping: { form: 'brief', level: 0.7 },
  pickup: { form: 'brief', level: 0.8 },
  coin: { form: 'brief', level: 0.6 },
  success: { form: 'brief', level: 1 },
  failure: { form: 'brief', level: 1 },
  fanfare: { form: 'brief', level: 1.2 },
  whistle: { form: 'brief', level: 0.6, caption: 'Whistle' },
  cheer: { form: 'brief', level: 1, caption: 'Cheering' },
  crowd: { form: 'steady', level: 0.5 },
  alarm: { form: 'steady', level: 0.7, caption: 'Alarm' },
  siren: { form: 'steady', level: 0.7, caption: 'Siren' },
  drill: { form: 'steady', level: 0.6, caption: 'Drilling' },
  bounce: { form: 'brief', level: 1 },
  splash: { form: 'brief', level: 0.9, caption: 'Splash' },
  whoosh: { form: 'brief', level: 0.8 },
  pop: { form: 'brief', level: 0.8 },
  wind: { form: 'steady', level: 0.5 },
  calm: { form: 'music', level: 0.8 },
  tense: { form: 'music', level: 0.8 },
  driving: { form: 'music', level: 0.8 },
  playful: { form: 'music', level: 0.8 },
};

export const isBuiltIn = (name: string): name is BuiltInSound => Object.hasOwn(CATALOGUE, name);
