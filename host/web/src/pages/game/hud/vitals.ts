import type { ShownEntity } from '../../../client/index.js';
import { length } from '../../../client/math.js';
import { el, setText } from '../../common/dom.js';
import type { Frame } from './frame.js';
import { Gauge } from './gauge.js';
import { spare } from './region.js';

const LOW_SHARE = 0.3;

/** The player's health and, in a car, the car's health and speed. */
export class Vitals {
  private readonly speed = el('strong');
  private readonly speedometer = spare('weapon', el('div', 'speed', this.speed, ' km/h'));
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
  private readonly gauge = new Gauge('meter');
  readonly element: HTMLElement;

  constructor(private readonly label: string) {
    this.element = spare('health', el('div', 'health', el('span', 'eyebrow', label), this.value, this.gauge.element));
  }

  update(entity: ShownEntity | null): void {
    this.element.hidden = entity?.health === undefined;
    if (entity?.health === undefined) return;
    const share = healthShare(entity);
    setText(this.value, String(entity.health));
    this.gauge.set(share, this.label);
    this.element.classList.toggle('low', share < LOW_SHARE);
  }
}

export const healthShare = ({ health = 1, maxHealth = health }: ShownEntity): number =>
  Math.min(1, health / (maxHealth || 1));
