import { expect, test } from 'vitest';
import type { MissionInfo, Roster, RosterSeat, RunResult, SeatResult } from '../src/client/index.js';
import { runFacts, seatSheet, teamSheet, type ResultSheet } from '../src/pages/common/result-rows.js';
import { distinctNames, outcomeWords, scoreColumns, scoreText } from '../src/pages/common/words.js';
import { Standings } from '../src/pages/game/hud/standings.js';
import { inviteWords } from '../src/pages/game/screens/invite-words.js';

const MATCH = {
  mode: 'versus',
  joinInProgress: 'always',
  teams: ['red', 'Blue'].map((name) => ({ name, min: 1, max: 2 })),
  scores: [
    { of: 'seat', name: 'kills', label: 'Tags', time: false },
    { of: 'seat', name: 'lap', label: 'Best lap', time: true },
    { of: 'team', name: 'points', label: 'Points', time: false },
  ],
} as MissionInfo;

function resultOf(seats: Partial<SeatResult>[], more: Partial<RunResult> = {}): RunResult {
  const usual = { team: 0, bot: false, scores: {}, joinedS: null, leftS: null, connectedS: 9, teamKills: 0 };
  const all = seats.map((given, seat) => ({ seat, account: ['Ada', 'Bo'][seat], ...usual, ...given }));
  return { outcome: 'won', winner: 0, durationS: 61, attempts: 1, scores: {}, seats: all, ...more } as RunResult;
}

function rosterOf(...seats: Partial<RosterSeat>[]): Roster {
  const usual = { name: 'Ada', team: 0, bot: false, state: 'present', pawn: null, scores: {} } as const;
  return { seats: seats.map((given, seat) => ({ seat, ...usual, ...given })), teams: [{}, {}] };
}

const lines = (sheet: ResultSheet | null) =>
  sheet && [sheet.heads.join(' | '), ...sheet.rows.map(({ name, note, cells }) => [name, note, ...cells].join(' | '))];

test.each([
  [[undefined, undefined], 'Mission complete'],
  [[1], 'Mission complete'],
  [[2, 1], 'Bo wins'],
  [[1, 1], 'A dead heat'],
])('a complete run with the placings %j is headed "%s"', (places, line) => {
  const seats = places.map((place) => ({ place }));
  expect(outcomeWords(resultOf(seats, { outcome: 'complete' }), undefined)).toBe(line);
});

test('the winner is named as its scores are, and a team without any has 0', () => {
  const result = resultOf([{}, { team: 1 }], { winner: 1, scores: { 'team1.points': 3, bestWave: 2 } });
  const shown = { result, mission: MATCH, names: () => undefined, seat: null };
  expect(outcomeWords(result, MATCH)).toBe('Blue wins');
  expect(lines(teamSheet(shown))).toEqual(['Points', 'Blue | winner | 3', 'Red |  | 0']);
  expect(runFacts(shown)).toEqual([
    ['Duration', '1:01'],
    ['Best wave', '2'],
  ]);
});

test('a result tells of team kills, of namesakes, and of who came and went', () => {
  const result = resultOf([
    { account: 'Ada', leftS: 83, scores: { kills: 9 } },
    { account: 'Ada', teamKills: 2, scores: { lap: 59.999 } },
    { account: 'Bot 1', bot: true, leftS: 2 },
    { account: 'Bot 2', bot: true, leftS: 30, team: 1, scores: { kills: 1 } },
    { account: 'Cy', joinedS: 30, team: 1 },
    { account: 'Di', leftS: 0, connectedS: 0, team: 1 },
  ]);
  expect(lines(seatSheet({ result, mission: MATCH, names: () => undefined, seat: 1 }))).toEqual([
    'Tags | Best lap | Team kills',
    'Ada (2) | you | 0 | 1:00.00 | 2',
    'Ada | left at 1:23 | 9 | – | 0',
    'Cy | joined at 0:30 | 0 | – | 0',
    'Bot 2 | replaced at 0:30 | 1 | – | 0',
    'Di | did not play | 0 | – | 0',
  ]);
});

test('labelled scores come first, and any name is safe for one', () => {
  const columns = scoreColumns(MATCH, 'seat', [{ own_goals: 1, kills: 2, place: 1 }, { constructor: 1 }]);
  expect(columns.map(({ label }) => label)).toEqual(['Tags', 'Best lap', 'Constructor', 'Own goals']);
  const none: Record<string, number> = {};
  expect(columns.map((column) => scoreText(column, none[column.name]))).toEqual(['0', '–', '0', '0']);
});

test('namesakes are numbered, and no number takes the name of another', () => {
  expect(distinctNames(['Ada', 'ada ', 'Ada (2)', 'Ada'])).toEqual(['Ada', 'ada  (3)', 'Ada (2)', 'Ada (4)']);
});

test('a column of the scoreboard stays where it first came', () => {
  const standings = new Standings();
  const labels = (scores: Record<string, number>) =>
    standings.seats(rosterOf({ scores }), { ...MATCH, scores: undefined }).columns.map(({ label }) => label);
  expect(labels({ returns: 1 })).toEqual(['Returns']);
  expect(labels({ captures: 1, returns: 1 })).toEqual(['Returns', 'Captures']);
  expect(labels({})).toEqual(['Returns', 'Captures']);
});

test('the scoreboard goes by placings, and drops a bot whose place was taken', () => {
  const roster = rosterOf({ place: 2 }, { bot: true, state: 'gone' }, { place: 1 }, { name: 'Bo', state: 'gone' });
  const { lines } = new Standings().seats(roster, MATCH);
  expect(lines.map(({ place, name, note }) => [place, name, note])).toEqual([
    ['1st', 'Ada (3)', ''],
    ['2nd', 'Ada', ''],
    ['', 'Bo', 'left'],
  ]);
});

test.each([
  ['always', [{}, { bot: true }, {}, {}], /^A friend takes a bot’s place\.$/],
  ['always', [{}, { state: 'gone' }, {}, {}], /^A friend joins this game\.$/],
  ['always', [{}, {}, {}, {}], /is full.*waits for the next/],
  ['untilCheckpoint', [{}, { bot: true }], /bot’s place, or after a checkpoint waits/],
  ['never', [{}, { bot: true }], /has begun.*waits for the next/],
] as const)('with joining %s and the seats %j, an invite says %s', (joinInProgress, seats, words) => {
  expect(inviteWords({ ...MATCH, joinInProgress }, rosterOf(...seats))).toMatch(words);
});
