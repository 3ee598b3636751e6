import { isList, isObject } from './json.js';
import type { Path } from './path.js';

export interface Scalar {
  readonly path: Path;
  readonly value: unknown;
}

type Test = (value: unknown, path: Path) => boolean;

export function scalarsIn(root: unknown, isWanted: Test = () => true): Scalar[] {
  const found: Scalar[] = [];
  const path: (string | number)[] = [];
  const descend = (value: unknown, step: string | number): void => {
    path.push(step);
    visit(value);
    path.pop();
  };
  const visit = (value: unknown): void => {
    if (isList(value)) value.forEach(descend);
    else if (isObject(value)) for (const key in value) descend(value[key], key);
    else if (isWanted(value, path)) found.push({ path: [...path], value });
  };
  visit(root);
  return found;
}
