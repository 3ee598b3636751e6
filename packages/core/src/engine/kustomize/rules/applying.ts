import type { Shape } from '@yurt-toolkit/schemas';
import { childShape } from '../../../kubernetes/index.js';
import { type Path, quote, textAt } from '../../../model/index.js';
import { startsGoDecoding } from '../../../schema/index.js';
import { variablesIn } from '../../variables/find.js';
import { type Applying, fillsNothing, isExempt, variableIn } from '../applying.js';
import { membersOf } from '../values.js';
import type { BuildFinding, BuiltObject } from './rule.js';

export function* unsetVariables(
  object: BuiltObject,
  _all: unknown,
  { variables }: Applying,
): Generator<BuildFinding> {
  if (!variables?.areAll || fillsNothing(variables) || isExempt(object.place.document.text)) return;
  for (const { path, value } of variablesIn(object.value)) {
    const name = variableIn(String(value));
    if (name === undefined || Object.hasOwn(variables.values, name)) continue;
    const message = `Flux has no value for the variable ${quote(name)}, so it fails or leaves it empty. Set it in postBuild, or write "$\${${name}}" to keep the text.`;
    yield { object, finding: { rule: 'unset-variable', path, message } };
  }
}

export function* nullFields(
  object: BuiltObject,
  _all: unknown,
  { serverSide }: Applying,
): Generator<BuildFinding> {
  // Argo CD lets a resource choose for itself.
  const options = textAt(object.value, [
    'metadata',
    'annotations',
    'argocd.argoproj.io/sync-options',
  ]);
  const choice = /ServerSideApply=(\w+)/.exec(options ?? '')?.[1];
  if (!(choice ? choice === 'true' : serverSide) || object.definition === undefined) return;
  for (const [path, { type }] of nullsIn(object.value, object.definition.shape, [])) {
    if (path[0] === 'status') continue;
    const advice = type === 'array' ? 'Write "[]"' : 'Give it one';
    const message = `${quote(String(path.at(-1)))} has no value, which server-side apply refuses. ${advice}, or remove it.`;
    yield { object, finding: { rule: 'null-field', path, anchor: 'key', message } };
  }
}

/** Where a CRD gives a type. A required field or an item that is null has its finding already. */
function* nullsIn(value: unknown, shape: Shape, path: Path): Generator<[Path, Shape]> {
  if (shape.type === 'any' || (shape.type === 'object' && startsGoDecoding(shape, false))) return;
  if (value === null) yield [path, shape];
  for (const [step, member] of membersOf(value)) {
    const isRequired = shape.type === 'object' && shape.fields.get(String(step))?.required === true;
    if (member === null && (isRequired || shape.type === 'array')) continue;
    const inner = childShape(shape, step);
    if (inner) yield* nullsIn(member, inner, [...path, step]);
  }
}
