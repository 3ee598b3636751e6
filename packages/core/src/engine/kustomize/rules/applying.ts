import type { Shape } from '@yurt-toolkit/schemas';
import { isList, isObject, type Path, quote } from '../../../model/index.js';
import { variablesIn } from '../../variables/find.js';
import { type Applying, fillsNothing, isExempt, variableIn } from '../applying.js';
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

export function* nullLists(
  object: BuiltObject,
  _all: unknown,
  { serverSide }: Applying,
): Generator<BuildFinding> {
  if (!serverSide || object.definition === undefined) return;
  for (const path of nullListsIn(object.value, object.definition.shape, [])) {
    if (path[0] === 'status') continue;
    const message = `${quote(String(path.at(-1)))} has no value, which server-side apply refuses for a list. Write "[]", or remove it.`;
    yield { object, finding: { rule: 'null-list', path, anchor: 'key', message } };
  }
}

/** A CRD describes only OpenYurt's own objects, and takes anything inside Kubernetes' templates. */
function* nullListsIn(value: unknown, shape: Shape, path: Path): Generator<Path> {
  if (shape.type === 'array' && value === null) yield path;
  if (shape.type === 'array' && isList(value)) {
    for (const [index, item] of value.entries())
      yield* nullListsIn(item, shape.items, [...path, index]);
  }
  if (shape.type === 'object' && shape.owner === 'openyurt' && isObject(value)) {
    for (const [key, field] of shape.fields)
      yield* nullListsIn(value[key], field.shape, [...path, key]);
  }
}
