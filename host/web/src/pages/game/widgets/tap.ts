import { el, type Child } from '../../common/dom.js';

/** A button that also works while another thumb is on the stick, when browsers send no click. */
export function tapButton(className: string, press: () => void, ...children: Child[]): HTMLButtonElement {
  const element = el('button', className, ...children);
  element.addEventListener('click', press);
  // A touch that scrolls is cancelled, and never gets here.
  element.addEventListener('pointerup', ({ pointerType, clientX, clientY }) => {
    if (pointerType === 'touch' && element.contains(document.elementFromPoint(clientX, clientY))) press();
  });
  // Else a lone finger's click would follow, on this button or on whatever it has uncovered.
  element.addEventListener('touchend', (event) => {
    if (event.cancelable) event.preventDefault();
  });
  return element;
}
