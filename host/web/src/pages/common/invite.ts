import { button, el } from './dom.js';
import { partyUrl } from './party/urls.js';

/** A party's invite, with a button that copies it. It holds no seat's token. */
export function inviteField(party: string): HTMLElement {
  const url = new URL(partyUrl(party), location.href).href;
  const field = Object.assign(el('input'), { value: url, readOnly: true, ariaLabel: 'Invite link' });
  field.addEventListener('focus', () => field.select());
  const copy = button('Copy', '', () => {
    field.select();
    // A page on plain HTTP, as on a home network, has no clipboard.
    const copied = isSecureContext ? navigator.clipboard.writeText(url) : Promise.reject(new Error('no clipboard'));
    copied.then(
      () => (copy.textContent = 'Copied'),
      () => (copy.textContent = 'Selected: copy it'),
    );
  });
  return el('div', 'invite', field, copy);
}
