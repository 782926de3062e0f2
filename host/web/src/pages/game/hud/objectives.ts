import type { Objective } from '../../../client/index.js';
import { el, fill, onChange } from '../../common/dom.js';
import type { Frame } from './frame.js';
import { spare } from './region.js';

/** A mission may set more than a phone has room for, so only this many are never shed. */
const KEPT_OBJECTIVES = 2;

/** What the mission asks for. */
export class Objectives {
  readonly element = el('ul', 'objectives');
  private readonly show = onChange((objectives: Objective[]) => fill(this.element, ...objectives.map(objectiveRow)));

  update({ client }: Frame): void {
    this.show(client.hud.objectives);
  }
}

function objectiveRow({ text }: Objective, index: number): HTMLElement {
  return spare(index < KEPT_OBJECTIVES ? null : 'objective', el('li', '', text));
}
