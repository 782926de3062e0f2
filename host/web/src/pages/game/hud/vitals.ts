import type { ShownEntity } from '../../../client/index.js';
import { length } from '../../../client/math.js';
import { el, setText } from '../../common/dom.js';
import type { Frame } from './frame.js';

const LOW_SHARE = 0.3;

/** The player's health and, in a car, the car's health and speed. */
export class Vitals {
  private readonly speed = el('strong');
  private readonly speedometer = el('div', 'speed', this.speed, ' km/h');
  private readonly car = new HealthBar('Car');
  private readonly person = new HealthBar('Health');
  readonly element = el('div', 'vitals', this.speedometer, this.car.element, this.person.element);

  update({ view }: Frame): void {
    const car = view.entity(view.pawn?.parent);
    this.person.update(view.pawn);
    this.car.update(car);
    this.speedometer.hidden = !car;
    if (car) setText(this.speed, (length(car.velocity) * 3.6).toFixed(0));
  }
}

class HealthBar {
  private readonly value = el('strong');
  private readonly level = el('div');
  readonly element: HTMLElement;

  constructor(label: string) {
    this.element = el('div', 'health', el('span', 'eyebrow', label), this.value, el('div', 'bar', this.level));
  }

  update(entity: ShownEntity | null): void {
    this.element.hidden = entity?.health === undefined;
    if (entity?.health === undefined) return;
    const share = healthShare(entity);
    setText(this.value, String(entity.health));
    this.level.style.scale = `${share} 1`;
    this.element.classList.toggle('low', share < LOW_SHARE);
  }
}

export const healthShare = ({ health = 1, maxHealth = health }: ShownEntity): number =>
  Math.min(1, health / (maxHealth || 1));
