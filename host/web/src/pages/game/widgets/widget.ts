import type { Widget } from '../../../client/index.js';

export type WidgetOf<Kind extends Widget['kind']> = Extract<Widget, { kind: Kind }>;

/** A mission may use a key again for another kind of widget, which needs other elements. */
export const widgetKey = ({ kind, key }: Widget): string => `${kind} ${key}`;

/** Calls `render` only for another object than the last. The client makes a new one of whatever changes. */
export function whenNew<Value extends object>(render: (value: Value) => void): (value: Value) => void {
  let last: Value | undefined;
  return (value) => {
    if (value !== last) render((last = value));
  };
}
