import type { JsonValue } from '../../client/index.js';
import { el } from '../common/dom.js';
import type { Param } from './status.js';

/** A control of the settings' form. It reads as undefined while it leaves the choice open. */
export interface Field<Value> {
  control: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
  read: () => Value | undefined;
}

export function paramField(param: Param, value: JsonValue | undefined): Field<JsonValue> {
  const usual = param.default === null ? 'not set' : JSON.stringify(param.default);
  switch (param.type) {
    case 'number':
    case 'integer':
      return numberField(typeof value === 'number' ? value : null, usual, param);
    case 'boolean':
      return booleanField(value, usual);
    case 'string':
      return stringField(value, typeof param.default === 'string' ? param.default : '');
    case 'json':
      return jsonField(value, usual);
  }
}

export function numberField(
  value: number | null,
  placeholder: string,
  { type, min, max }: Pick<Param, 'type' | 'min' | 'max'>,
): Field<number> {
  const isWhole = type === 'integer';
  const control = Object.assign(el('input'), { type: 'number', step: isWhole ? '1' : 'any', placeholder });
  // Steps count from the minimum.
  if (min !== null) control.min = String(isWhole ? Math.ceil(min) : min);
  if (max !== null) control.max = String(max);
  control.value = String(value ?? '');
  return { control, read: () => (control.value === '' ? undefined : control.valueAsNumber) };
}

function booleanField(value: JsonValue | undefined, usual: string): Field<boolean> {
  const control = el('select', '', new Option(`default (${usual})`, ''), new Option('true'), new Option('false'));
  control.value = typeof value === 'boolean' ? String(value) : '';
  return { control, read: () => (control.value === '' ? undefined : control.value === 'true') };
}

/** It holds its default, since an empty text is a value too. */
function stringField(value: JsonValue | undefined, usual: string): Field<string> {
  const control = Object.assign(el('input'), { value: typeof value === 'string' ? value : usual });
  return { control, read: () => (control.value === usual ? undefined : control.value) };
}

function jsonField(value: JsonValue | undefined, placeholder: string): Field<JsonValue> {
  const control = Object.assign(el('textarea'), { rows: 1, spellcheck: false, placeholder });
  control.value = value === undefined ? '' : JSON.stringify(value);
  const read = () => (control.value.trim() === '' ? undefined : (JSON.parse(control.value) as JsonValue));
  control.addEventListener('input', () => {
    try {
      read();
      control.setCustomValidity('');
    } catch (error) {
      control.setCustomValidity(`This is not JSON: ${(error as SyntaxError).message}`);
    }
  });
  return { control, read };
}
