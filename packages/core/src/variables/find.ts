import {
  type Finding,
  holdsVariable,
  isList,
  isObject,
  type Path,
  valueAt,
} from '../model/index.js';

export interface Scalar {
  readonly path: Path;
  readonly value: unknown;
}

export function* scalarsIn(value: unknown, path: Path = []): Generator<Scalar> {
  if (isList(value)) {
    for (const [index, item] of value.entries()) yield* scalarsIn(item, [...path, index]);
  } else if (isObject(value)) {
    for (const [key, child] of Object.entries(value)) yield* scalarsIn(child, [...path, key]);
  } else {
    yield { path, value };
  }
}

const variablesByObject = new WeakMap<object, readonly Scalar[]>();

/** The scalars that hold a variable, or whose key does. */
export function variablesIn(object: unknown): readonly Scalar[] {
  if (!isObject(object)) return [];
  const variables =
    variablesByObject.get(object) ??
    [...scalarsIn(object)].filter(
      ({ path, value }) => holdsVariable(value) || path.some(holdsVariable),
    );
  variablesByObject.set(object, variables);
  return variables;
}

/** Whether a finding judges a variable itself. A fault in the key beside one does not. */
export function isAboutVariable({ path, anchor }: Finding, root: unknown): boolean {
  return path.some(holdsVariable) || (anchor !== 'key' && holdsVariable(valueAt(root, path)));
}

export function hasUnknownType(object: unknown): boolean {
  return isObject(object) && (holdsVariable(object.apiVersion) || holdsVariable(object.kind));
}
