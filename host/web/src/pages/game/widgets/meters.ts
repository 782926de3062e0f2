import type { Widget } from '../../../client/index.js';
import { el, setText, tinted, withRole } from '../../common/dom.js';
import { LiveList, type Row } from '../../common/live-list.js';
import { scoreValue } from '../../common/words.js';
import type { Frame } from '../hud/frame.js';
import { Gauge } from '../hud/gauge.js';
import { spare } from '../hud/region.js';
import { whenNew, widgetKey, type WidgetOf } from './widget.js';

type Meter = WidgetOf<'bar' | 'counter'>;

/** The mission's bars and counters. */
export class Meters {
  readonly element = el('div', 'meters');
  private readonly list = new LiveList<Meter>(this.element, widgetKey, ({ kind }) =>
    kind === 'bar' ? barRow() : counterRow(),
  );
  private readonly show = whenNew((widgets: readonly Widget[]) =>
    this.list.show(widgets.filter((widget) => widget.kind === 'bar' || widget.kind === 'counter')),
  );

  update({ client }: Frame): void {
    this.show(client.widgets);
  }
}

function barRow(): Row<Meter> {
  const [label, gauge] = [el('span', 'eyebrow'), new Gauge('meter')];
  const update = (bar: Meter) => {
    if (bar.kind !== 'bar') return;
    setText(label, bar.label);
    gauge.set(bar.share, bar.label);
    tinted(bar.color ?? 'var(--accent)', gauge.element);
  };
  return { element: spare('meter', el('div', 'meter', label, gauge.element)), update };
}

function counterRow(): Row<Meter> {
  const [label, value, total] = [el('span', 'eyebrow'), el('strong'), el('span', 'dim')];
  const element = withRole('group', el('div', 'counter', label, el('span', 'count', value, total)));
  const update = (counter: Meter) => {
    if (counter.kind !== 'counter') return;
    setText(label, (element.ariaLabel = counter.label));
    setText(value, scoreValue(counter.value));
    setText(total, counter.total === null ? '' : ` / ${scoreValue(counter.total)}`);
  };
  return { element: spare('meter', element), update };
}
