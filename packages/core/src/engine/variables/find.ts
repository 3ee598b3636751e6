import {
  type Finding,
  holdsVariable,
  isObject,
  type Scalar,
  scalarsIn,
  valueAt,
} from '../../model/index.js';

const variablesByObject = new WeakMap<object, readonly Scalar[]>();

/** The scalars that hold a variable, or whose key does. */
export function variablesIn(object: unknown): readonly Scalar[] {
  if (!isObject(object)) return [];
  const variables =
    variablesByObject.get(object) ??
    scalarsIn(object, (value, path) => holdsVariable(value) || holdsVariable(path().at(-1)));
  variablesByObject.set(object, variables);
  return variables;
}

/** Whether a finding judges a variable, or a part of one. A fault in the key beside one does not. */
export function isAboutVariable({ path, anchor }: Finding, root: unknown): boolean {
  let value = root;
  for (const step of path) {
    if (holdsVariable(step) || holdsVariable(value)) return true;
    value = valueAt(value, [step]);
  }
  return anchor !== 'key' && holdsVariable(value);
}

export function hasUnknownType(object: unknown): boolean {
  return isObject(object) && (holdsVariable(object.apiVersion) || holdsVariable(object.kind));
}
