import { el, setText, withRole } from '../../common/dom.js';
import { CHOICES, prefer, preferences, RANGES, type Preferences } from '../preferences.js';

const percent = (share: number) => `${Math.round(share * 100)}%`;
const multiple = (factor: number) => `${factor.toFixed(1)}×`;

/** Every preference. Each takes effect as it is changed. */
export function settingsPage(): HTMLElement[] {
  return [
    section(
      'Sound',
      slider('Volume', 'volume', 0.05, percent),
      slider('Music', 'music', 0.05, percent),
      toggle('Mute', 'muted'),
      toggle('Captions', 'captions'),
    ),
    section('Looking round', slider('Sensitivity', 'sensitivity', 0.1, multiple), toggle('Invert look', 'invertLook')),
    section(
      'Picture',
      choice('Graphics', 'graphics', { auto: 'Auto', high: 'High', low: 'Low' }),
      choice('Motion', 'motion', { auto: 'Auto', full: 'Full', reduced: 'Reduced' }),
      choice('Team colours', 'colors', { usual: 'Usual', distinct: 'Distinct' }),
    ),
  ];
}

function section(title: string, ...rows: HTMLElement[]): HTMLElement {
  return el('section', 'settings', el('h3', 'eyebrow', title), ...rows);
}

function slider(label: string, name: keyof typeof RANGES, step: number, words: (value: number) => string): HTMLElement {
  const [min, max] = RANGES[name].map(String);
  const input = Object.assign(el('input'), { type: 'range', min, max, step: String(step), ariaLabel: label });
  const value = el('span', 'value');
  const show = () => setText(value, (input.ariaValueText = words(preferences[name])));
  input.valueAsNumber = preferences[name];
  input.addEventListener('input', () => {
    prefer(name, input.valueAsNumber);
    show();
  });
  show();
  return el('div', 'setting', el('span', '', label), input, value);
}

function toggle(label: string, name: 'muted' | 'captions' | 'invertLook'): HTMLElement {
  const input = withRole('switch', Object.assign(el('input'), { type: 'checkbox', checked: preferences[name] }));
  input.addEventListener('change', () => prefer(name, input.checked));
  return el('label', 'setting', el('span', '', label), input);
}

function choice<Name extends keyof typeof CHOICES>(
  label: string,
  name: Name,
  words: Record<Preferences[Name], string>,
): HTMLElement {
  const options = (CHOICES[name] as readonly string[] as Preferences[Name][]).map((value) => {
    const input = Object.assign(el('input'), { type: 'radio', name, checked: preferences[name] === value });
    input.addEventListener('change', () => prefer(name, value));
    return el('label', '', input, words[value]);
  });
  const group = withRole('radiogroup', Object.assign(el('div', 'segments', ...options), { ariaLabel: label }));
  return el('div', 'setting', el('span', '', label), group);
}
