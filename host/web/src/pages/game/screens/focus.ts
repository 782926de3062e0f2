/** What a browser does for Tab and the arrow keys, done for a gamepad. */

const STOPS = 'button, a, input:not([type=radio]), input[type=radio]:checked';

/** The controls that the focus can go to. A group of tabs or of radio buttons is one. */
export function stopsIn(container: Element): HTMLElement[] {
  return [...container.querySelectorAll<HTMLElement>(STOPS)].filter(
    (stop) => stop.tabIndex >= 0 && !stop.matches(':disabled') && stop.getClientRects().length > 0,
  );
}

/** Moves a slider, or the choice in a group, by one step. Returns whether the control is one of those. */
export function adjust(control: HTMLElement, step: 1 | -1): boolean {
  if (control instanceof HTMLInputElement && control.type === 'range') {
    control.stepUp(step);
    control.dispatchEvent(new Event('input'));
    return true;
  }
  const group = control.closest('[role=tablist], [role=radiogroup]');
  const members = [...(group?.querySelectorAll<HTMLElement>('button, input') ?? [])];
  const next = members.at((members.indexOf(control) + step) % members.length);
  next?.click();
  next?.focus();
  return next !== undefined;
}
