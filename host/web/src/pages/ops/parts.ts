/** Small pieces that the page's sections share. */

import { el, setText, withRole, type Child } from '../common/dom.js';
import { messageOf } from './api.js';

export type Tone = 'good' | 'warn' | 'bad' | 'dim' | '';

export const badge = (text: string, tone: Tone): HTMLElement => el('span', `badge ${tone}`, text);

/** A main line with a quieter one below it. */
export const twoLines = (main: Child, aside: Child): Child[] => [main, aside && el('p', 'dim aside', aside)];

export function section(id: string, title: string, controls: Child[], ...content: Child[]): HTMLElement {
  const heading = el('div', 'heading', el('h2', '', title), el('div', 'actions', ...controls));
  return Object.assign(el('section', 'panel', heading, ...content), { id, ariaLabel: title, tabIndex: -1 });
}

export const option = (value: string, text: string): HTMLOptionElement =>
  Object.assign(el('option', '', text), { value });

export function choice(name: string, options: [value: string, text: string][], changed: () => void): HTMLSelectElement {
  const select = el('select', '', ...options.map(([value, text]) => option(value, text)));
  select.addEventListener('change', changed);
  return Object.assign(select, { ariaLabel: name });
}

export function searchField(name: string, placeholder: string, changed?: () => void): HTMLInputElement {
  const field = Object.assign(el('input'), { type: 'search', ariaLabel: name, placeholder, spellcheck: false });
  field.autocapitalize = 'none';
  if (changed) field.addEventListener('input', changed);
  return field;
}

/** A button that can be switched off without losing the focus, as a `disabled` one would. */
export class Action {
  readonly element: HTMLButtonElement;

  constructor(label: string, className: string, act: () => void) {
    this.element = el('button', className, label);
    this.element.addEventListener('click', () => {
      if (this.element.ariaDisabled !== 'true') act();
    });
  }

  allow(isAllowed: boolean): void {
    this.element.ariaDisabled = String(!isAllowed);
  }
}

/** Does what needs no confirming, one thing at a time, and shows why the last one failed. */
export class Attempts {
  readonly problem = withRole('alert', el('p', 'bad'));
  private isBusy = false;

  make(act: () => Promise<void>): void {
    if (this.isBusy) return;
    this.isBusy = true;
    setText(this.problem, '');
    void act()
      .catch((error: unknown) => {
        setText(this.problem, messageOf(error));
        this.problem.scrollIntoView({ block: 'nearest' });
      })
      .finally(() => (this.isBusy = false));
  }
}

/** A small button in a row. `name` tells it from those of the other rows. */
export function rowButton(label: string, name: string, act: () => void): HTMLButtonElement {
  return Object.assign(new Action(label, 'small', act).element, { ariaLabel: name });
}

export class Pager {
  readonly element: HTMLElement;
  private readonly place = el('p', 'dim', 'Loading…');
  private readonly back: Action;
  private readonly on: Action;

  constructor(backLabel: string, onLabel: string, turn: (by: -1 | 1) => void) {
    this.back = new Action(backLabel, 'small', () => turn(-1));
    this.on = new Action(onLabel, 'small', () => turn(1));
    this.element = el('div', 'pager actions', this.place, this.back.element, this.on.element);
    this.show('Loading…', false, false);
  }

  show(place: string, hasBefore: boolean, hasAfter: boolean): void {
    setText(this.place, place);
    this.back.allow(hasBefore);
    this.on.allow(hasAfter);
    this.element.classList.toggle('single', !hasBefore && !hasAfter);
  }
}
