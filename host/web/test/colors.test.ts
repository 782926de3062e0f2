/** Colours as they look without one of the eye's three kinds of cone (Machado, Oliveira and Fernandes, 2009). */

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  DANGER_COLOR,
  hostileColor,
  MARKER_COLOR,
  NEUTRAL_COLOR,
  PING_COLOR,
  teamColors,
  USE_COLOR,
} from '../src/pages/common/colors.js';

type Triple = [number, number, number];
type Matrix = [Triple, Triple, Triple];

// prettier-ignore
const VISIONS: Record<string, Matrix> = {
  'usual sight': [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
};
/** From linear sRGB, as shares of white. */
// prettier-ignore
const TO_XYZ: Matrix = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]];

/** Distances in CIELAB, where about 2 is just noticeable. */
const [APART, FAR_APART] = [25, 35];
const NAMES = ['Red', 'Blue', 'Green', 'Yellow', 'Purple', 'Orange', 'Teal', 'Pink'];

const each = ([a, b, c]: Triple, change: (value: number) => number): Triple => [change(a), change(b), change(c)];
const times = (matrix: Matrix, [a, b, c]: Triple) =>
  matrix.map((row) => row[0] * a + row[1] * b + row[2] * c) as Triple;

function lab(color: string, vision: Matrix): Triple {
  const encoded = each([1, 3, 5], (at) => parseInt(color.slice(at, at + 2), 16) / 255);
  const linear = each(encoded, (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  const seen = each(times(vision, linear), (value) => Math.min(1, Math.max(0, value)));
  const [x, y, z] = each(times(TO_XYZ, seen), (value) =>
    value > 0.008856 ? Math.cbrt(value) : 7.787 * value + 16 / 116,
  );
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const teamsNamed = (...names: string[]) => names.map((name) => ({ name }));
const STYLES = readFileSync(new URL('../src/pages/common/base.css', import.meta.url), 'utf8');
const styleColor = (name: string) => new RegExp(`--${name}: (#\\w{6});`).exec(STYLES)?.[1] ?? '';

describe.each(Object.entries(VISIONS))('with %s', (name, vision) => {
  /** The distance between the two that are most alike. */
  const nearest = (...colors: string[]) => {
    const seen = colors.map((color) => lab(color, vision));
    const between = (a: Triple, b: Triple) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    return Math.min(...seen.flatMap((a, index) => seen.slice(0, index).map((b) => between(a, b))));
  };
  const worn = (names: string[], scheme: 'usual' | 'distinct') => {
    const colorOf = teamColors(teamsNamed(...names), scheme);
    return names.map((_, team) => colorOf(team));
  };

  test('the measure tells a plain red from a plain green only with usual sight', () => {
    expect(nearest('#b4643c', '#3c823c') > APART).toBe(name === 'usual sight');
  });

  test.each([
    [['Red', 'Blue'], FAR_APART],
    [['Red', 'Green'], FAR_APART],
    [['Hiders', 'Seekers', 'Third', 'Fourth'], FAR_APART],
    [NAMES, APART],
  ])('the teams %j are apart', (names, least) => {
    expect(nearest(...worn(names, 'usual'))).toBeGreaterThan(least);
    expect(nearest(...worn(names, 'distinct'))).toBeGreaterThan(least + 5);
  });

  test.each([[['Crew']], [['Green']], [['Red']], [['Red', 'Blue']]])('enemies are apart from the teams %j', (names) => {
    for (const scheme of ['usual', 'distinct'] as const) {
      const hostile = hostileColor(teamsNamed(...names), scheme);
      for (const friend of [...worn(names, scheme), NEUTRAL_COLOR])
        expect(nearest(hostile, friend)).toBeGreaterThan(APART);
    }
  });

  test('good is apart from bad, as full health is from low', () => {
    expect(nearest(styleColor('good'), styleColor('bad'))).toBeGreaterThan(FAR_APART);
  });

  test('what is to be attacked is apart from what is to be reached or used', () => {
    for (const other of [MARKER_COLOR, USE_COLOR, PING_COLOR])
      expect(nearest(DANGER_COLOR, other)).toBeGreaterThan(APART);
  });
});
