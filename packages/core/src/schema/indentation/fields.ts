import type { ObjectShape, Shape } from '@yurt-toolkit/schemas';
import { holdsVariable, suggest } from '../../model/index.js';
import type { Line } from './outline.js';
import { addFault, type Block, type Entry, hasKey, type Reading } from './reading.js';
import { anyResource, anything, expectedFields, isFieldName } from './schema.js';

const number = /^[-+]?\d+(?:\.\d+)?$/;
const boolean = /^(?:true|false|yes|no|on|off)$/i;
const nothing = /^(?:null|~)$/i;
const mergeKey = '<<';

/** Adds a key to a map, with the faults that the schema finds in it. */
export function readKey(
  reading: Reading,
  block: Block,
  previous: Entry | undefined,
  line: Line & { readonly key: string },
  index: number,
): Entry {
  let step = line.key;
  let shape: Shape | undefined;
  if (step === mergeKey) return { block, step, line: index, shape, previous };
  if (block.shape?.type === 'object') {
    step = fieldMeant(step, block.shape, block) ?? step;
    shape = block.shape.fields.get(step)?.shape;
    if (!shape) addFault(reading, namesField(step, block) ? 'misplaced' : 'stray', index);
  } else if (block.shape?.type === 'map') {
    shape = block.shape.values;
    checkMapEntry(reading, line, shape, block, index);
  } else if (block.shape?.type === 'any') {
    shape = block.shape;
  }
  if (step !== line.key && hasKey(previous, step)) addFault(reading, 'stray', index);
  else if (hasKey(previous, step)) addFault(reading, 'duplicate', index);
  return { block, step, line: index, shape, previous };
}

export function namesField(key: string, { resource }: Block): boolean {
  return resource !== undefined && isFieldName(key, resource);
}

/** A typo is read as its field, so that it neither causes a move nor hinders one. */
function fieldMeant(key: string, shape: ObjectShape, block: Block): string | undefined {
  if (shape.fields.has(key) || key.startsWith('-') || namesField(key, block)) return undefined;
  const typos = block.resource?.typos;
  const id = `${shape.name}.${key}`;
  if (typos?.has(id) === false) typos.set(id, suggest(key, shape.fields.keys())?.word);
  return typos?.get(id);
}

function checkMapEntry(
  reading: Reading,
  { key = '', form, value }: Line,
  values: Shape,
  block: Block,
  index: number,
): void {
  const isNumber = form === 'plain' && number.test(value);
  const isBoolean = form === 'plain' && boolean.test(value);
  const isFlow = form === 'flow-list' || form === 'flow-map';
  const isRefused = values.type === 'string' && (isNumber || isBoolean || isFlow);
  if (!namesField(key, block)) {
    if (isRefused) addFault(reading, 'mistyped', index);
  } else if (isRefused || (values.type === 'quantity' && !/^["']?[\d.$]/.test(value))) {
    addFault(reading, 'swallowed', index);
  } else if (/[A-Z]|^namespace$/.test(key)) {
    // Other names of fields, such as "name" and "type", are everyday labels.
    addFault(reading, 'lookalike', index);
  }
}

/** Whether the value written on a line is of the right sort. */
export function suits({ form, value }: Line, shape: Shape | undefined): boolean {
  if (shape === undefined || shape.type === 'any' || form === 'none' || form === 'alias') {
    return true;
  }
  if ((form === 'plain' && nothing.test(value)) || holdsVariable(value)) return true;
  switch (shape.type) {
    case 'array':
      return form === 'flow-list';
    case 'object':
    case 'map':
      return form === 'flow-map';
    case 'boolean':
      return boolean.test(value);
    case 'integer':
      return /^[-+]?\d/.test(value);
    default:
      return form !== 'flow-list' && form !== 'flow-map';
  }
}

/** Notes the fields that an object lacks, once its last entry is known. */
export function closeBlock(reading: Reading, last: Entry): void {
  for (const key of expectedKeys(last)) {
    if (hasKey(last, key) || hasKey(last, mergeKey)) continue;
    addFault(reading, 'missing', last.block.firstLine, key);
  }
}

function expectedKeys(last: Entry): readonly string[] {
  const { shape, parent, resource } = last.block;
  if (shape === anything && parent?.shape === anyResource) {
    return ['apiVersion', 'kind', 'metadata'];
  }
  if (shape?.type !== 'object') return [];
  const isOwnMetadata = parent?.step === 'metadata' && parent.block.shape === resource?.shape;
  return isOwnMetadata && !hasKey(last, 'generateName') ? ['name'] : expectedFields(shape);
}
