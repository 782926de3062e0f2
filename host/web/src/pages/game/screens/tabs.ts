import { button, el, fill, withRole, type Child } from '../../common/dom.js';
import { adjust } from './focus.js';

const ARROW_STEPS: Partial<Record<string, 1 | -1>> = { ArrowLeft: -1, ArrowRight: 1 };

/** A row of tabs, and under it the page of the chosen one, which is made when it is chosen. */
export function tabbed(pages: Record<string, () => Child[]>): HTMLElement[] {
  const page = withRole('tabpanel', el('div', 'scroll'));
  const tabs = Object.entries(pages).map(([name, content]) => {
    const tab = withRole(
      'tab',
      button(name, '', () => {
        for (const other of tabs) {
          other.ariaSelected = String(other === tab);
          other.tabIndex = other === tab ? 0 : -1;
        }
        page.ariaLabel = name;
        page.scrollTop = 0;
        fill(page, ...content());
      }),
    );
    tab.addEventListener('keydown', ({ code }) => {
      const step = ARROW_STEPS[code];
      if (step) adjust(tab, step);
    });
    return tab;
  });
  tabs[0]?.click();
  return [withRole('tablist', el('div', 'pages', ...tabs)), page];
}
