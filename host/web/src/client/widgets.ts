import type { Widget } from './wire.js';

/** A widget that is set takes the place of the one with its key, or else goes last. */
export function changeWidgets(widgets: readonly Widget[], change: { set: Widget[]; removed: string[] }): Widget[] {
  const byKey = new Map(widgets.map((widget) => [widget.key, widget]));
  for (const key of change.removed) byKey.delete(key);
  for (const widget of change.set) byKey.set(widget.key, widget);
  return [...byKey.values()];
}
