import type { Field, ObjectShape, Shape } from '@yurt-toolkit/schemas';
import { type Finding, isList, isObject, joinWords, quote, quoteSome } from '../../model/index.js';
import type { Walk } from './walk.js';

const typeNames: Readonly<Record<Shape['type'], string>> = {
  object: 'a map of fields',
  map: 'a map',
  any: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  'int-or-string': 'a whole number or a string',
  quantity: 'a quantity',
};

const fieldsShown = 3;

function describeValue(value: unknown): string {
  if (isList(value)) return 'a list';
  if (typeof value === 'string') return `the string ${quote(value)}`;
  if (typeof value === 'number') return `the number ${value}`;
  if (typeof value === 'boolean') return `the boolean ${quote(value)}`;
  return isObject(value) ? 'a map' : 'empty';
}

function someFields({ fields }: ObjectShape): string {
  const names = [...fields.keys()];
  const required = names.filter((name) => fields.get(name)?.required === true);
  const shown = new Set([...required, ...names.filter((name) => name === 'name'), ...names]);
  return joinWords([...shown].slice(0, fieldsShown).map(quote), 'and');
}

/** YAML reads `key:value` as one string. */
function lacksSpace(value: unknown, shape: Shape): boolean {
  const key = typeof value === 'string' ? /^([\w./-]+):[^\s/]/.exec(value)?.[1] : undefined;
  if (key === undefined) return false;
  return shape.type === 'map' || (shape.type === 'object' && shape.fields.has(key));
}

function howToWrite(value: unknown, shape: Shape): string {
  if (lacksSpace(value, shape)) return 'Put a space after the colon, as in "key: value".';
  switch (shape.type) {
    case 'array':
      return shape.items.type === 'object'
        ? `Start each item with "- ", followed by fields such as ${someFields(shape.items)}.`
        : 'Write each item on its own line, after "- ".';
    case 'object':
      return isList(value)
        ? `Write fields such as ${someFields(shape)} under it, without dashes.`
        : `Write fields such as ${someFields(shape)} under it, each as "key: value".`;
    case 'map':
    case 'any':
      return `Write "key: value" lines under it${isList(value) ? ', without dashes' : ''}.`;
    case 'string':
      return isList(value)
        ? 'Give one value, or quote the text if its brackets are part of it.'
        : 'Give one value, or quote the text if a colon or braces are part of it.';
    case 'quantity':
      return 'Write an amount such as 500m or 256Mi.';
    case 'boolean':
      return 'Write one of the two, without quotes.';
    case 'int-or-string':
      return 'Write a number in digits alone, or a name or percentage in quotes.';
    default:
      return 'Write it in digits, without a unit or quotes.';
  }
}

/** The first sentence of a message about a value of the wrong type. */
export function typeMismatch(value: unknown, shape: Shape, walk: Walk): string {
  return `${walk.subject()} must be ${typeNames[shape.type]}, but is ${describeValue(value)}.`;
}

export function wrongType(value: unknown, shape: Shape, walk: Walk): Finding {
  const message = `${typeMismatch(value, shape, walk)} ${howToWrite(value, shape)}`;
  return { rule: 'wrong-type', path: walk.here(), message };
}

/** For a value that would suit a list as one of its items. */
export function loneItem(item: unknown, items: Shape, walk: Walk): Finding {
  const list = { type: 'array', items } as const;
  // "sleep 60" or "a,b" may be meant as several items, and {} as none.
  const isOneItem = isObject(item)
    ? Object.keys(item).length > 0
    : typeof item !== 'string' || /^[^\s,]+$/.test(item);
  if (!isOneItem) return wrongType(item, list, walk);
  const path = walk.here();
  return {
    rule: 'wrong-type',
    path,
    message: `${typeMismatch(item, list, walk)} Make it an item of a list, with "- ".`,
    repair: { title: 'Make it a list', changes: [{ action: 'wrap-in-list', path }] },
  };
}

export function emptyItem(index: number, walk: Walk): Finding {
  const message = `${walk.subject()} has an empty item. Fill it in, or remove its dash.`;
  return { rule: 'wrong-type', path: walk.here(index), message };
}

export function missingField(key: string, field: Field, isEmpty: boolean, walk: Walk): Finding {
  const path = walk.here(key);
  const choices = 'enum' in field.shape ? field.shape.enum : undefined;
  const asChoice = choices && `Set it to ${quoteSome(choices, 'or')}.`;
  const message = isEmpty
    ? `${quote(key)} is required, but is empty. ${asChoice ?? 'Fill it in.'}`
    : `${walk.subject()} lacks the required field ${quote(key)}. ${asChoice ?? 'Add it.'}`;
  return { rule: 'missing-field', path, message, anchor: 'key' };
}
