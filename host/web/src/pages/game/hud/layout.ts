import { el, type Child } from '../../common/dom.js';

export type Places = Record<
  'behind' | 'topLeft' | 'bottomLeft' | 'top' | 'bottom' | 'topRight' | 'bottomRight',
  Child[]
>;

/** Three columns, each with a top and a bottom that share its height, so that no panel can cover another. */
export function hudLayout(places: Places): HTMLElement {
  const column = (name: string, top: Child[], bottom: Child[]) =>
    el('div', name, el('div', 'top', ...top), el('div', 'bottom', ...bottom));
  return el(
    'div',
    'hud',
    ...places.behind,
    column('left', places.topLeft, places.bottomLeft),
    column('middle', places.top, places.bottom),
    column('right', places.topRight, places.bottomRight),
  );
}
