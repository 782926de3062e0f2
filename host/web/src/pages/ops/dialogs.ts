import { button, el, setText, withRole, type Child } from '../common/dom.js';
import { messageOf } from './api.js';
import { Action } from './parts.js';

/** Shows a modal dialog, which leaves the page when it closes. */
export function showDialog(title: string, className: string, ...content: Child[]): HTMLDialogElement {
  const dialog = Object.assign(el('dialog', `panel ${className}`, el('h2', '', title), ...content), {
    ariaLabel: title,
  });
  dialog.addEventListener('close', () => dialog.remove());
  // Inside `main`, so that signing out takes it away too.
  document.querySelector('main')?.append(dialog);
  dialog.showModal();
  return dialog;
}

interface Question {
  title: string;
  subject: string;
  consequence: string;
  verb: string;
}

/** Does `act` if the operator agrees. The dialog stays until that has worked, and shows why it hasn't. */
export function confirmThen({ title, subject, consequence, verb }: Question, act: () => Promise<void>): void {
  const problem = withRole('alert', el('p', 'bad'));
  // It comes first and so has the focus: a second press of Enter does no harm.
  const cancel = button('Cancel', '', () => dialog.close());
  const agree = new Action(verb, 'danger', () => {
    agree.allow(false);
    setText(problem, '');
    act().then(
      () => dialog.close(),
      (error: unknown) => {
        setText(problem, messageOf(error));
        agree.allow(true);
      },
    );
  });
  const buttons = el('div', 'actions', cancel, agree.element);
  const dialog = showDialog(title, 'confirm', el('code', '', subject), el('p', '', consequence), problem, buttons);
}
