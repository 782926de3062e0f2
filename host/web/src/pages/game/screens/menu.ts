import './menu.css';
import type { Client } from '../../../client/index.js';
import { button, el, fill, type Child } from '../../common/dom.js';
import { legendRows } from '../hud/legend-rows.js';
import { keyBindingsEditor } from '../input/bindings-editor.js';
import type { Legend } from '../input/legend.js';
import { playersPage, type PlayersContext } from './players.js';
import { settingsPage } from './settings.js';
import { tabbed } from './tabs.js';

export interface MenuContext extends PlayersContext {
  /** It is read again after a key has been changed. */
  readonly legend: Legend;
}

export function menuScreen(context: MenuContext): Child[] {
  const { client, resume } = context;
  const mission = client.welcome?.scene.mission;
  return [
    el('header', '', el('h2', '', mission?.title), el('p', 'dim', mission?.description)),
    mainActions(client, resume),
    ...tabbed({
      Players: () => (mission ? playersPage(context, mission) : []),
      Settings: settingsPage,
      Controls: () => controlsPage(context),
    }),
  ];
}

function controlsPage(context: MenuContext): Child[] {
  const [legend, editor] = [el('ul', 'legend'), keyBindingsEditor()];
  const showLegend = () => fill(legend, ...legendRows(context.legend));
  editor.addEventListener('change', showLegend);
  showLegend();
  return [legend, editor];
}

/** A run's seat can't be had back, so Leave asks first. The safe answer takes its place, and its focus. */
function mainActions(client: Client, resume: () => void): HTMLElement {
  const actions = el('div', 'actions');
  const show = (first: HTMLElement, second: HTMLElement) => {
    fill(actions, first, second);
    second.focus();
  };
  const back = button('Resume', 'primary', resume);
  const leave = button('Leave', '', () => (client.welcome?.run === null ? client.leave() : show(confirm, stay)));
  const confirm = answer('Leave for good?', 'danger', () => client.leave());
  const stay = answer('Stay', '', () => show(back, leave));
  fill(actions, back, leave);
  return actions;
}

/** The second half of a double click is no answer to the question that the first half brought up. */
function answer(label: string, className: string, onAnswer: () => void): HTMLElement {
  const element = el('button', className, label);
  element.addEventListener('click', ({ detail: clicks }) => {
    if (clicks < 2) onAnswer();
  });
  return element;
}
