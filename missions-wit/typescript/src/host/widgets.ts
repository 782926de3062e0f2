// Generated from mission.wit by `npm run bindings`.

import imported from 'runhost:mission/widgets@1.0.0';
import * as check from '../check.js';
import { refusal } from '../refusal.js';
import * as wit from './types.js';

export function setBar(
  audience: wit.Audience,
  key: string,
  label: string,
  share: number,
  color: string | undefined,
): void {
  try {
    return imported.setBar(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      check.string(label, 'label'),
      check.f32(share, 'share'),
      color == null ? null : check.string(color, 'color'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setCounter(
  audience: wit.Audience,
  key: string,
  label: string,
  value: number,
  total: number | undefined,
): void {
  try {
    return imported.setCounter(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      check.string(label, 'label'),
      check.f64(value, 'value'),
      total == null ? null : check.f64(total, 'total'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setTable(
  audience: wit.Audience,
  key: string,
  title: string,
  columns: string[],
  rows: string[][],
): void {
  try {
    return imported.setTable(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      check.string(title, 'title'),
      check.list(columns, 'columns', (each) => check.string(each, 'columns')),
      check.list(rows, 'rows', (each) => check.list(each, 'rows', (each) => check.string(each, 'rows'))),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setSlots(audience: wit.Audience, key: string, items: wit.Item[], selected: string | undefined): void {
  try {
    return imported.setSlots(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      check.list(items, 'items', (each) => wit.checkItem(each)),
      selected == null ? null : check.string(selected, 'selected'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setDialogue(
  audience: wit.Audience,
  key: string,
  speaker: string,
  text: string,
  items: wit.Item[],
): void {
  try {
    return imported.setDialogue(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      check.string(speaker, 'speaker'),
      check.string(text, 'text'),
      check.list(items, 'items', (each) => wit.checkItem(each)),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function setMenu(audience: wit.Audience, key: string, title: string, items: wit.Item[], once: boolean): void {
  try {
    return imported.setMenu(
      wit.checkAudience(audience),
      check.string(key, 'key'),
      check.string(title, 'title'),
      check.list(items, 'items', (each) => wit.checkItem(each)),
      check.bool(once, 'once'),
    );
  } catch (error) {
    throw refusal(error);
  }
}

export function clearWidget(audience: wit.Audience, key: string): void {
  try {
    return imported.clearWidget(wit.checkAudience(audience), check.string(key, 'key'));
  } catch (error) {
    throw refusal(error);
  }
}

export function choices(): wit.Choice[] {
  return imported.choices();
}
