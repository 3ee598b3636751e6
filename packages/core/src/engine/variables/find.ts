import {
  type Finding,
  holdsVariable,
  isList,
  isObject,
  type Path,
  valueAt,
} from '../../model/index.js';

export interface Scalar {
  readonly path: Path;
  readonly value: unknown;
}

type Test = (value: unknown, path: Path) => boolean;

export function scalarsIn(root: unknown, isWanted: Test = () => true): Scalar[] {
  const found: Scalar[] = [];
  const path: (string | number)[] = [];
  const descend = (step: string | number, value: unknown): void => {
    path.push(step);
    visit(value);
    path.pop();
  };
  const visit = (value: unknown): void => {
    if (isList(value)) value.forEach((item, index) => descend(index, item));
    else if (isObject(value)) for (const key in value) descend(key, value[key]);
    else if (isWanted(value, path)) found.push({ path: [...path], value });
  };
  visit(root);
  return found;
}

const variablesByObject = new WeakMap<object, readonly Scalar[]>();

/** The scalars that hold a variable, or whose key does. */
export function variablesIn(object: unknown): readonly Scalar[] {
  if (!isObject(object)) return [];
  const variables =
    variablesByObject.get(object) ??
    scalarsIn(object, (value, path) => holdsVariable(value) || holdsVariable(path.at(-1)));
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
