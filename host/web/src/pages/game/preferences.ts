import { settings } from '../common/storage.js';

/** What a player has set in the menu. It is kept in the browser, and takes effect at once. */
export interface Preferences {
  graphics: 'auto' | 'high' | 'low';
  /** Each from 0 to 1. The music's is a share of the volume. */
  volume: number;
  music: number;
  muted: boolean;
  captions: boolean;
  /** A multiple of the usual speed of looking round. */
  sensitivity: number;
  invertLook: boolean;
  /** With `auto` the system's setting decides. */
  motion: 'auto' | 'full' | 'reduced';
  /** `distinct` spreads the teams' colours further still, whatever the teams are called. */
  colors: 'usual' | 'distinct';
}

const DEFAULTS: Preferences = {
  graphics: 'auto',
  volume: 0.8,
  music: 0.6,
  muted: false,
  captions: true,
  sensitivity: 1,
  invertLook: false,
  motion: 'auto',
  colors: 'usual',
};

export const CHOICES = {
  graphics: ['auto', 'high', 'low'],
  motion: ['auto', 'full', 'reduced'],
  colors: ['usual', 'distinct'],
} as const;

export const RANGES = { volume: [0, 1], music: [0, 1], sensitivity: [0.2, 4] } as const;

function storedChoice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
  return choices.find((choice) => choice === settings.get(name));
}

function storedNumber(name: keyof typeof RANGES): number {
  const [value, [least, most]] = [parseFloat(settings.get(name) ?? ''), RANGES[name]];
  return value >= least && value <= most ? value : DEFAULTS[name];
}

function storedFlag(name: 'muted' | 'captions' | 'invertLook'): boolean {
  return (storedChoice(name, ['true', 'false']) ?? String(DEFAULTS[name])) === 'true';
}

const stored = (): Preferences => ({
  graphics: storedChoice('graphics', CHOICES.graphics) ?? DEFAULTS.graphics,
  volume: storedNumber('volume'),
  music: storedNumber('music'),
  muted: storedFlag('muted'),
  captions: storedFlag('captions'),
  sensitivity: storedNumber('sensitivity'),
  invertLook: storedFlag('invertLook'),
  motion: storedChoice('motion', CHOICES.motion) ?? DEFAULTS.motion,
  colors: storedChoice('colors', CHOICES.colors) ?? DEFAULTS.colors,
});

const current = stored();
const listeners: { name: keyof Preferences; changed: () => void }[] = [];

export const preferences: Readonly<Preferences> = current;

export function prefer<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  settings.set(name, String(value));
  adopt(name, value);
}

function adopt<Name extends keyof Preferences>(name: Name, value: Preferences[Name]): void {
  current[name] = value;
  for (const listener of listeners) if (listener.name === name) listener.changed();
}

// Another tab has changed one, or the page round this one's frame has.
if ('addEventListener' in globalThis) {
  addEventListener('storage', () => {
    const now = stored();
    for (const name of Object.keys(now) as (keyof Preferences)[]) {
      if (now[name] !== current[name]) adopt(name, now[name]);
    }
  });
}

export function onPreference(name: keyof Preferences, changed: () => void): void {
  listeners.push({ name, changed });
}

export function wantsReducedMotion(): boolean {
  if (current.motion !== 'auto') return current.motion === 'reduced';
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}
