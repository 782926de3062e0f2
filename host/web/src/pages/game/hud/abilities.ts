import { TICKS_PER_SECOND, type Client, type OwnGear } from '../../../client/index.js';
import { clamp } from '../../../client/math.js';
import { el, setText } from '../../common/dom.js';
import { LiveList, type Row } from '../../common/live-list.js';
import { controlName } from '../input/key-names.js';
import { abilityAction } from '../input/scheme.js';
import type { ButtonLook } from '../input/touch.js';
import type { Frame } from './frame.js';

type OwnAbility = OwnGear['abilities'][number];
type Chip = Required<ButtonLook> & { name: string; label: string; control: string };

/** Whether an ability is allowed, in effect or cooling down. */
export function abilityLook(ability: OwnAbility, { gear, state }: Client): Required<ButtonLook> {
  const leftS = Math.max(0, (ability.readyTick ?? 0) - (state?.tick ?? 0)) / TICKS_PER_SECOND;
  return {
    lit: ((state?.own.abilitiesActive ?? 0) & (1 << gear.abilities.indexOf(ability))) !== 0,
    disabled: !ability.allowed,
    waiting: clamp(leftS / (ability.cooldownS || 1), 0, 1),
    note: leftS > 0 ? `${Math.ceil(leftS)} s` : '',
  };
}

/** The mission's abilities, each with its key. On a touch screen their buttons show the same. */
export class AbilityBar {
  readonly element = Object.assign(el('ul', 'abilities'), { ariaLabel: 'Abilities' });
  private readonly list = new LiveList<Chip>(this.element, ({ name }) => name, chipRow);

  update({ client, view, scheme, device }: Frame): void {
    const chips = client.gear.abilities.map((ability) => ({
      name: ability.name,
      label: ability.label,
      control: controlName(device, scheme.binding(abilityAction(ability))),
      ...abilityLook(ability, client),
    }));
    this.list.show(view.you ? chips : []);
  }
}

function chipRow(): Row<Chip> {
  const [key, name, state] = [el('kbd'), el('span', 'name'), el('span', 'note')];
  const element = el('li', '', key, name, state);
  const update = ({ label, control, lit, disabled, waiting, note }: Chip) => {
    setText(key, control);
    setText(name, label);
    setText(state, disabled ? 'unavailable' : note);
    element.classList.toggle('lit', lit);
    element.classList.toggle('barred', disabled);
    element.style.setProperty('--waiting', waiting.toFixed(2));
  };
  return { element, update };
}
