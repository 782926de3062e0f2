/** The most that each bundled game puts on a player's screen, in the games' own longest words. */

import type { CarriedWeapon, Widget, WidgetItem } from '../../../host/web/src/client/index.js';
import type { Staging } from './staged-game.js';

export interface FullestHud extends Staging {
  objectives: string[];
  notice: string;
  clock?: string;
  prompt?: string;
  widgets?: Widget[];
  weapons?: CarriedWeapon[];
  inCar?: boolean;
  ranked?: boolean;
}

const bar = (label: string): Widget => ({ key: label, kind: 'bar', label, share: 0.6, color: null });
const counter = (label: string): Widget => ({ key: label, kind: 'counter', label, value: 3, total: 6 });
const item = (label: string, detail = ''): WidgetItem => ({ id: label, label, detail, color: null, enabled: true });
const weapon = (name: string): CarriedWeapon => ({ name, loaded: 24, spare: 144 });
const RIFLE: CarriedWeapon[] = [{ name: 'rifle', loaded: null, spare: null }];

export const FULLEST_HUDS: FullestHud[] = [
  {
    game: 'bank-job',
    objectives: ['Get everyone into the van, and get away'],
    notice: 'Bartholomew the Bold has the keycard',
    clock: 'Police',
    prompt: 'Crank the vault open',
    agile: true,
    abilities: [{ label: 'Toss a coin', touch: 'Coin', key: 'KeyQ' }],
    weapons: ['silenced', 'baton', 'grenades'].map(weapon),
    widgets: [
      bar('Suspicion'),
      bar('Vault door'),
      counter('Gold in the van'),
      { key: 'kit', kind: 'slots', items: [{ ...item('Keycard'), enabled: false }], selected: null },
      {
        key: 'fixer',
        kind: 'dialogue',
        speaker: 'The fixer',
        text: "Keep low and they won't hear you. What do you want for when it goes wrong?",
        items: [item('A carbine', 'Loud, and plenty of it'), item('Three grenades', 'For when the police bunch up')],
      },
    ],
  },
  {
    game: 'car-football',
    objectives: ['Overtime: the next goal wins'],
    notice: 'GOAL! Bartholomew the Bold scores for Blue',
    clock: 'Overtime',
    inCar: true,
    abilities: [
      { label: 'Boost', touch: 'Boost', key: 'ShiftLeft' },
      { label: 'Ball camera', touch: 'Cam', key: 'KeyQ' },
    ],
    widgets: [bar('Boost')],
  },
  {
    game: 'city',
    objectives: ['Roam, or rob the bank north of the square'],
    notice: 'Bartholomew the Bold got away with the gold',
    prompt: 'Crack the keypad',
    inCar: true,
    weapons: RIFLE,
  },
  {
    game: 'escort',
    objectives: ['Get the witness to the safehouse', 'Ride along, and shoot whoever attacks'],
    notice: 'Bartholomew the Bold killed a teammate',
    clock: 'Leave in',
    prompt: 'Open the gate',
    inCar: true,
    weapons: RIFLE,
  },
  {
    game: 'hide-and-seek',
    objectives: ['Wait in the barn. Then tag whatever looks out of place'],
    notice: 'Bartholomew the Bold found Wilhelmina',
    clock: 'Seeking',
    agile: true,
    ranked: true,
    abilities: [{ label: 'Whistle', touch: 'Whistle', key: 'KeyQ' }],
    weapons: RIFLE,
    widgets: [
      bar('Free to move'),
      counter('Still hidden'),
      {
        key: 'disguise',
        kind: 'menu',
        title: 'Hide as a…',
        once: true,
        items: ['Barrel', 'Crate', 'Bush', 'Hay bale'].map((label) => ({ ...item(label), color: '#d4a373' })),
      },
    ],
  },
  { game: 'hold-out', objectives: ['Stay alive until the rescue'], notice: 'Wave 12', clock: 'Rescue', weapons: RIFLE },
  {
    game: 'obstacle-course',
    objectives: ['1/6 Jump from stone to stone'],
    notice: 'Bartholomew the Bold finishes in place 7',
    clock: 'Finish within',
    agile: true,
    ranked: true,
    widgets: [
      bar('Course'),
      {
        key: 'finishers',
        kind: 'table',
        title: 'Finished',
        columns: ['#', 'Racer', 'Time'],
        rows: Array.from({ length: 8 }, (_, index) => [String(index + 1), 'Bartholomew the Bold', '102.45 s']),
      },
    ],
  },
  {
    game: 'street-race',
    objectives: ['Lap 3 of 3'],
    notice: 'Bartholomew the Bold finishes in place 7',
    clock: 'Race ends',
    inCar: true,
    ranked: true,
  },
  {
    game: 'turf-war',
    objectives: ['Hold zones: first to 100 points'],
    notice: 'Haste: zones count double',
    clock: 'Round',
    weapons: RIFLE,
  },
];
