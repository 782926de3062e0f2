import '../common/base.css';
import './ops.css';
import { button, el, fill } from '../common/dom.js';
import { tabStorage } from '../common/storage.js';
import { Api } from './api.js';
import { dashboard } from './dashboard.js';
import { keyForm } from './key-form.js';
import { Polling } from './polling.js';

const STORED_KEY = 'apiKey';

const toolbar = el('div', 'toolbar');
const main = el('main');
document.querySelector('header')?.append(toolbar);
document.body.append(main);

function askForKey(why = ''): void {
  tabStorage.set(STORED_KEY, '');
  fill(toolbar);
  fill(main, keyForm(why, signIn));
  main.querySelector('input')?.focus();
}

function signIn(key: string): void {
  tabStorage.set(STORED_KEY, key);
  const api = new Api(key);
  api.signedOut.addEventListener('abort', () => askForKey(api.wasRefused ? 'The API no longer takes that key.' : ''));
  fill(main, el('p', 'dim', 'Loading…'));

  // What the page shows depends on the key, so an outage has to pass first.
  const identified = new AbortController();
  const polling = new Polling(AbortSignal.any([identified.signal, api.signedOut]));
  const signOut = button('Sign out', 'small', () => api.signOut());
  fill(toolbar, signOut, polling.banner);
  polling.start(
    async () => {
      await api.identify();
      identified.abort();
      if (api.signedOut.aborted) return;
      const { tools, sections } = dashboard(api);
      fill(toolbar, ...tools, signOut);
      fill(main, ...sections);
    },
    { whileHidden: true },
  );
}

const storedKey = tabStorage.get(STORED_KEY);
if (storedKey) signIn(storedKey);
else askForKey();
