import type { Widget } from '../../../client/index.js';
import { el, fill, setText } from '../../common/dom.js';
import { LiveList, type Row } from '../../common/live-list.js';
import type { Frame } from '../hud/frame.js';
import { whenNew, widgetKey, type WidgetOf } from './widget.js';

type Table = WidgetOf<'table'>;

/** The mission's tables. Each folds up to its title, since a long one is much of a phone's screen. */
export class Tables {
  readonly element = el('div', 'tables');
  private readonly list = new LiveList<Table>(this.element, widgetKey, tableRow);
  private readonly show = whenNew((widgets: readonly Widget[]) =>
    this.list.show(widgets.filter((widget) => widget.kind === 'table')),
  );

  update({ client }: Frame): void {
    this.show(client.widgets);
  }
}

function tableRow(): Row<Table> {
  const [summary, table] = [el('summary', 'eyebrow'), el('table')];
  const update = whenNew(({ title, columns, rows }: Table) => {
    setText(summary, (table.ariaLabel = title));
    const sorts = columns.map((_, column) =>
      rows.some((cells) => /^\p{L}/u.test(cells[column] ?? '')) ? 'words' : '',
    );
    const heads = columns.map((name, column) => Object.assign(el('th', sorts[column], name), { scope: 'col' }));
    fill(
      table,
      columns.some(Boolean) && el('thead', '', el('tr', '', ...heads)),
      el(
        'tbody',
        '',
        ...rows.map((cells) => el('tr', '', ...cells.map((cell, column) => el('td', sorts[column], cell)))),
      ),
    );
  });
  const element = Object.assign(el('details', '', summary, table), { open: true });
  // The title alone is too small for a thumb.
  table.addEventListener('click', () => (element.open = false));
  return { element, update };
}
