import { el, setText, withRole } from '../common/dom.js';
import { Api, messageOf } from './api.js';

const WRONG_KEY = 'That is not the API key.';

/** Asks for the API key, and hands it on once the API has taken it. */
export function keyForm(why: string, accepted: (key: string) => void): HTMLElement {
  // The field has no name, so not even a submission by the browser could put the key in a URL.
  const field = Object.assign(el('input'), { type: 'password', required: true, autocomplete: 'current-password' });
  const problem = withRole('alert', el('p', 'bad', why));
  const form = el(
    'form',
    'panel key-form',
    el('h2', '', 'Sign in'),
    el('label', '', 'API key', field),
    problem,
    el('button', 'primary', 'Sign in'),
    el(
      'p',
      'dim',
      'It is RUNHOST_API_KEY, the file api-key in the data folder, or a key that you were given. Only this tab keeps it.',
    ),
  );
  const refuse = (reason: string) => {
    setText(problem, reason);
    field.focus();
    field.select();
  };
  let isChecking = false;
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (isChecking) return;
    isChecking = true;
    setText(problem, '');
    const key = field.value.trim();
    void problemWith(key).then((found) => {
      isChecking = false;
      if (found) refuse(found);
      else accepted(key);
    });
  });
  return form;
}

async function problemWith(key: string): Promise<string | null> {
  // `fetch` throws on what no header can hold, which would read as an outage.
  if (!/^[ -~]+$/.test(key)) return WRONG_KEY;
  const api = new Api(key);
  try {
    await api.identify();
    return null;
  } catch (error) {
    return api.wasRefused ? WRONG_KEY : messageOf(error);
  }
}
