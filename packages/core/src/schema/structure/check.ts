import {
  type ArrayShape,
  hasField,
  isRequired,
  type KindDefinition,
  type MapShape,
  type ObjectShape,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import {
  blameVariable,
  type Finding,
  holdsVariable,
  isList,
  isObject,
  ownValue,
  type Path,
  setOwn,
} from '../../model/index.js';
import { mapItems, mapValues } from './copy.js';
import { isFilledByWebhook, isRestoredByConversion } from './filled.js';
import { resembles } from './fit.js';
import {
  labelsForSelector,
  needlessSpec,
  selectorForLabels,
  templateWithoutKind,
} from './levels.js';
import { emptyItem, loneItem, missingField, wrongType } from './messages.js';
import { startsGoDecoding, zeroValue } from './nulls.js';
import { checkScalar } from './scalars.js';
import { explainUnknownField } from './unknown.js';
import { blameApiVersion } from './versions.js';
import { type Spelling, Walk } from './walk.js';

interface StructureCheck {
  readonly findings: Finding[];
  /** What the author meant: nulls resolved, unknown fields dropped or renamed, and types cured. */
  readonly value: unknown;
  /** Whether `value` fits its TypeScript type and lost nothing vital, so that rules may run. */
  readonly sound: boolean;
  /** Maps a path in `value` back to the document. */
  readonly writtenPath: (path: Path) => Path;
}

/**
 * Checks fields and types against a shape. `definition` lets it recognise the fields of the kind's
 * other API versions, and `spelling` lets it read an unquoted `1.10` as the string `"1.10"`.
 */
export function checkStructure(
  value: unknown,
  shape: Shape,
  target: Target,
  definition?: KindDefinition,
  spelling?: Spelling,
): StructureCheck {
  const walk = new Walk(target, definition, spelling);
  const meant = visit(value, shape, walk);
  const blame = blameApiVersion(walk, (other) => {
    const { findings } = checkStructure(value, other, { ...target, openyurt: 'embedded' });
    return findings.filter(({ path }) => path[0] !== 'apiVersion');
  });
  return {
    findings: blame ? [blame] : walk.distinctFindings().map((found) => blameVariable(found, value)),
    value: meant,
    sound: walk.sound && !blame,
    writtenPath: (path) => walk.writtenPath(path),
  };
}

function visit(value: unknown, shape: Shape, walk: Walk): unknown {
  switch (shape.type) {
    case 'object':
      if (isObject(value)) return visitObject(value, shape, walk);
      break;
    case 'map':
      if (isObject(value)) return visitMap(value, shape, walk);
      break;
    case 'array':
      if (isList(value)) return visitList(value, shape, walk);
      if (!holdsVariable(value) && resembles(value, shape.items))
        return visitLoneItem(value, shape, walk);
      break;
    case 'any':
      if (!shape.objectOnly || isObject(value)) return value;
      break;
    default:
      return walk.target.variables && holdsVariable(value)
        ? value
        : checkScalar(value, shape, walk);
  }
  walk.refuse(wrongType(value, shape, walk));
  return value;
}

function visitChild(step: string | number, value: unknown, shape: Shape, walk: Walk): unknown {
  walk.path.push(step);
  const meant = visit(value, shape, walk);
  walk.path.pop();
  return meant;
}

function visitList(list: unknown[], { items }: ArrayShape, walk: Walk): unknown[] {
  return mapItems(list, (item, index) => {
    if (item !== null || items.type === 'any') return visitChild(index, item, items, walk);
    if (!walk.decodedByGo) walk.refuse(emptyItem(index, walk));
    return zeroValue(items);
  });
}

function visitLoneItem(item: unknown, { items }: ArrayShape, walk: Walk): unknown[] {
  const finding = loneItem(item, items, walk);
  if (finding.repair === undefined) {
    walk.refuse(finding);
    return [item];
  }
  walk.report(finding);
  walk.recordDetour(0, []);
  return [visit(item, items, walk)];
}

function visitMap(map: Record<string, unknown>, { values }: MapShape, walk: Walk): unknown {
  const asSelector = values.type === 'string' ? selectorForLabels(map, walk) : undefined;
  if (asSelector !== undefined) {
    walk.refuse(asSelector);
    return map;
  }
  return mapValues(map, (value, key) => {
    if (value !== null || values.type === 'any') return visitChild(key, value, values, walk);
    return walk.decodedByGo ? zeroValue(values) : undefined;
  });
}

function visitObject(object: Record<string, unknown>, shape: ObjectShape, walk: Walk): unknown {
  const atOtherLevel =
    labelsForSelector(object, shape, walk) ??
    needlessSpec(object, shape, walk) ??
    templateWithoutKind(object, shape, walk);
  if (atOtherLevel !== undefined) {
    walk.refuse(atOtherLevel);
    return object;
  }
  const decodedByGo = walk.decodedByGo || startsGoDecoding(shape, walk.frames.length === 0);
  walk.frames.push({ shape, value: object, depth: walk.path.length, decodedByGo });
  const unknownKeys: string[] = [];
  const meant = mapValues(object, (value, key) => {
    const field = shape.fields.get(key);
    if (field !== undefined && hasField(field, walk.target)) {
      return value === null ? undefined : visitChild(key, value, field.shape, walk);
    }
    unknownKeys.push(key);
    return undefined;
  });
  for (const key of unknownKeys) adoptUnknownField(key, object[key], meant, shape, walk);
  // Rules would only repeat, in other words, that an object which lost every field is empty.
  const lostEveryField = unknownKeys.length > 0 && Object.keys(meant).length === 0;
  if (lostEveryField) walk.sound = false;
  // The server sets a resource's status aside before it validates, so `status: {}` is accepted.
  const isStatus = walk.definition !== undefined && walk.path[0] === 'status';
  const isOfCrd = shape.owner === 'openyurt' && !isStatus;
  const whole = isOfCrd ? checkRequired(object, meant, shape, unknownKeys, walk) : meant;
  walk.frames.pop();
  return whole;
}

/** Reports an unknown field, and puts its value under the key that it stands for, if any. */
function adoptUnknownField(
  key: string,
  value: unknown,
  meant: Record<string, unknown>,
  shape: ObjectShape,
  walk: Walk,
): void {
  const { finding, standsFor } = explainUnknownField(key, value, meant, shape, walk);
  walk.report(finding);
  if (finding.rule === 'newer-kubernetes' && value !== null) setOwn(meant, key, value);
  if (finding.rule === 'misplaced-field' || holdsVariable(key)) walk.sound = false;
  const field = standsFor === undefined ? undefined : shape.fields.get(standsFor);
  if (standsFor === undefined || field === undefined || value === null) return;

  const reported = walk.findings.length;
  walk.recordDetour(standsFor, [key]);
  setOwn(meant, standsFor, visitChild(key, value, field.shape, walk));
  if (finding.repair === undefined && walk.findings.length > reported) {
    // Faults found against a mere guess may be no faults at all.
    walk.findings.length = reported;
    walk.sound = false;
  }
  // A field that became a list when it was renamed is one mistake, with one repair.
  const wrapping = walk.findings[reported]?.repair?.changes[0];
  if (finding.repair && wrapping?.action === 'wrap-in-list' && typeof value === 'string') {
    const changes = [wrapping, ...finding.repair.changes];
    const repair = { title: `${finding.repair.title}, as a list`, changes };
    walk.findings.splice(reported - 1, 2, { ...finding, repair });
  }
}

/** Gives `meant` with what a webhook fills in. */
function checkRequired(
  written: Record<string, unknown>,
  meant: Record<string, unknown>,
  shape: ObjectShape,
  unknownKeys: readonly string[],
  walk: Walk,
): Record<string, unknown> {
  let whole = meant;
  for (const [key, field] of shape.fields) {
    if (!isRequired(field, walk.target) || ownValue(meant, key) !== undefined) continue;
    if (isRestoredByConversion(key, walk)) continue;
    const finding = missingField(key, field, ownValue(written, key) === null, walk);
    if (unknownKeys.length === 0 && isFilledByWebhook(key, field, walk)) {
      walk.report({ ...finding, severity: 'warning' });
      whole = { ...whole, [key]: zeroValue(field.shape) };
    } else {
      walk.refuse(finding);
    }
  }
  return whole;
}
