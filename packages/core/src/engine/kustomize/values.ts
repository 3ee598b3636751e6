// Reading data whose shape nobody has checked: kustomize itself reports what it cannot use.
import { isList, isObject, type Path, textAt } from '../../model/index.js';

export function membersOf(value: unknown): [string | number, unknown][] {
  if (isList(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

/** Every value at or below `value`, with its path. */
export function* descendants(value: unknown, path: Path = []): Generator<[Path, unknown]> {
  yield [path, value];
  for (const [step, member] of membersOf(value)) yield* descendants(member, [...path, step]);
}

/** Such as `$patch`, which instructs kustomize and is no field. */
export function isDirective(step: string | number | undefined): boolean {
  return typeof step === 'string' && step.startsWith('$');
}

export function nameIn(object: unknown): string {
  return textAt(object, ['metadata', 'name']) ?? '';
}
