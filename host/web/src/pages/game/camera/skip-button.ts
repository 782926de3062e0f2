import './skip-button.css';
import { button, el, fill, onChange } from '../../common/dom.js';
import type { DeviceName } from '../input/device.js';
import { controlName } from '../input/key-names.js';
import type { Scheme } from '../input/scheme.js';

/** Shows during a cutscene, with the control that does the same. */
export class SkipButton {
  readonly element: HTMLElement;
  private readonly show = onChange((control: string | null) => {
    this.element.hidden = control === null;
    fill(this.element, control && el('kbd', '', control), 'Skip');
  });

  constructor(skip: () => void) {
    this.element = Object.assign(button('', 'skip-cutscene', skip), { hidden: true });
  }

  update(device: DeviceName, scheme: Scheme): void {
    const binding = scheme.binding('skip');
    this.show(binding ? controlName(device, binding) : null);
  }
}
