import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { el, setText, tinted, withRole } from '../common/dom.js';
import type { Load } from './load.js';
import { amount, timeOfDay } from './words.js';

const HEIGHT = 150;
/** The first points would otherwise be stretched over the whole width. */
const SHORTEST_SPAN_S = 60;
/** There is no half of a room. */
const WHOLE_STEPS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);
const AXIS: uPlot.Axis = {
  stroke: '#a2aec2',
  font: '11px system-ui, sans-serif',
  grid: { stroke: '#ffffff14', width: 1 },
  ticks: { show: false },
};

export interface Line {
  name: string;
  figure: keyof Load;
  color: string;
}

export interface Point {
  epochMs: number;
  /** Null leaves a gap. */
  load: Load | null;
}

/** Lines over time. The legend has the values under the pointer, or else the latest. */
export class Plot {
  readonly element: HTMLElement;
  private readonly picture = withRole('img', el('div', 'picture'));
  private readonly moment = el('span', 'dim moment');
  private readonly legend: (Line & { value: HTMLElement })[];
  private readonly chart: uPlot;
  private points: Point[] = [];

  constructor(
    private readonly title: string,
    lines: Line[],
    removed: AbortSignal,
  ) {
    this.legend = lines.map((line) => ({ ...line, value: el('strong') }));
    const keys = this.legend.map(({ name, color, value }) =>
      el('span', '', tinted(color, el('span', 'dot')), ` ${name} `, value),
    );
    const caption = el('figcaption', '', el('span', 'eyebrow', title), this.moment, ...keys);
    this.element = el('figure', '', caption, this.picture);
    const hooks = { setCursor: [({ cursor }: uPlot) => this.showLegend(cursor.idx)] };
    this.chart = new uPlot({ ...chartOptions(lines), hooks }, [[], ...lines.map(() => [])], this.picture);

    const resizes = new ResizeObserver(() => this.chart.setSize({ width: this.picture.clientWidth, height: HEIGHT }));
    resizes.observe(this.picture);
    removed.addEventListener('abort', () => {
      resizes.disconnect();
      this.chart.destroy();
    });
  }

  show(points: Point[]): void {
    this.points = points;
    const values = this.legend.map(({ figure }) => points.map(({ load }) => load?.[figure] ?? null));
    this.chart.setData([points.map(({ epochMs }) => epochMs / 1000), ...values]);
    this.showLegend(this.chart.cursor.idx);
    const known = values[0]?.filter((value) => value !== null) ?? [];
    const range = known.length > 0 && `from ${amount(Math.min(...known))} to ${amount(Math.max(...known))}`;
    this.picture.ariaLabel = `${this.title} over time: ${range || 'no samples'}`;
  }

  private showLegend(pointedAt: number | null | undefined): void {
    const pointed = this.points[pointedAt ?? -1];
    const load = (pointed ?? this.points.at(-1))?.load;
    setText(this.moment, pointed ? timeOfDay(pointed.epochMs) : '');
    for (const { figure, value } of this.legend) setText(value, load ? amount(load[figure]) : '–');
  }
}

function chartOptions(lines: Line[]): uPlot.Options {
  const series = lines.map(({ color }, index): uPlot.Series => {
    const fill = index === 0 ? `${color}22` : undefined;
    return { stroke: color, width: 1.5, fill, points: { size: 3, fill: color } };
  });
  return {
    width: 300,
    height: HEIGHT,
    padding: [8, 24, 0, 0],
    legend: { show: false },
    // The next sample would undo a zoom.
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: (_, first, last) => [first, Math.max(last, first + SHORTEST_SPAN_S)] },
      y: { range: (_, __, highest) => [0, Math.max(4, highest * 1.15)] },
    },
    axes: [
      { ...AXIS, size: 24, space: 70, values: (_, ticks) => ticks.map((seconds) => timeOfDay(seconds * 1000)) },
      { ...AXIS, size: 44, space: 22, incrs: WHOLE_STEPS },
    ],
    series: [{}, ...series],
  };
}
