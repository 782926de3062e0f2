import '../common/base.css';
import './ops.css';
import { el, fill } from '../common/dom.js';
import { tabStorage } from '../common/storage.js';
import { Api } from './api.js';
import { dashboard } from './dashboard.js';
import { keyForm } from './key-form.js';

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
  const { tools, sections } = dashboard(api);
  fill(toolbar, ...tools);
  fill(main, ...sections);
}

const storedKey = tabStorage.get(STORED_KEY);
if (storedKey) signIn(storedKey);
else askForKey();
