export type Child = Node | string | false | null | undefined;

/** Makes an element. Strings become text nodes, which is the only way that text gets onto the pages. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: string, className: string, onClick: () => void): HTMLButtonElement {
  const element = el('button', className, label);
  element.addEventListener('click', onClick);
  return element;
}

export function link(label: string, className: string, href: string): HTMLAnchorElement {
  return Object.assign(el('a', className, label), { href });
}

export function withRole<Target extends HTMLElement>(role: string, element: Target): Target {
  element.setAttribute('role', role);
  return element;
}

/** Gives the element's styles a colour, as `var(--tint)`. */
export function tinted<Target extends HTMLElement>(color: string, element: Target): Target {
  element.style.setProperty('--tint', color);
  return element;
}

/** For what is set every frame: writing the same text again would still cost a layout. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Calls `render` only when the value differs from the last, so that a refresh loses no focus or click. */
export function onChange<Value>(render: (value: Value) => void): (value: Value) => void {
  let last: string | undefined;
  return (value) => {
    const next = JSON.stringify(value);
    if (next === last) return;
    last = next;
    render(value);
  };
}
