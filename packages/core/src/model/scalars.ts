import { isList, isObject } from './json.js';
import type { Path } from './path.js';

export interface Scalar {
  readonly path: Path;
  readonly value: unknown;
}

/** The path is worked out only if the test asks for it. */
type Test = (value: unknown, path: () => Path) => boolean;

export function scalarsIn(root: unknown, isWanted: Test = () => true): Scalar[] {
  const found: Scalar[] = [];
  const steps: (string | number)[] = [];
  let length = 0;
  const path = (): Path => steps.slice(0, length);
  const visit = (value: unknown, depth: number): void => {
    if (isList(value)) {
      for (let index = 0; index < value.length; index++) {
        steps[depth] = index;
        visit(value[index], depth + 1);
      }
    } else if (isObject(value)) {
      for (const key in value) {
        steps[depth] = key;
        visit(value[key], depth + 1);
      }
    } else {
      length = depth;
      if (isWanted(value, path)) found.push({ path: path(), value });
    }
  };
  visit(root, 0);
  return found;
}
