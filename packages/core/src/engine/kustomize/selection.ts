import { matchesSelector, parseSelector } from '../../kubernetes/index.js';
import { listAt, mapAt, type Path, type Place, textAt, valueAt } from '../../model/index.js';
import { type History, type Kustomization, within } from './model.js';

export interface AddedLabel {
  readonly key: string;
  readonly value: unknown;
  readonly place: Place;
  readonly inSelectors: boolean;
}

const mostRepeats = 5;

export function addedLabels({ fields, place }: Kustomization): AddedLabel[] {
  const labelsAt = (path: Path, inSelectors: boolean): AddedLabel[] =>
    Object.entries(mapAt(fields, path)).map(([key, value]) => ({
      key,
      value,
      place: within(place, ...path, key),
      inSelectors,
    }));
  return [
    ...listAt(fields, ['labels']).flatMap((entry, index) =>
      labelsAt(['labels', index, 'pairs'], valueAt(entry, ['includeSelectors']) === true),
    ),
    ...labelsAt(['commonLabels'], true),
  ];
}

/** Whether a patch's `target` takes in an object. */
export function isTargeted(history: History, target: unknown): boolean {
  const original = history.layers[0]?.value;
  const [version = '', group = ''] = (textAt(original, ['apiVersion']) ?? 'v1')
    .split('/')
    .reverse();
  const fits = (key: string, values: readonly (string | undefined)[]): boolean =>
    matchesAny(textAt(target, [key]), values);
  return (
    fits('kind', [history.kind]) &&
    fits('group', [group]) &&
    fits('version', [version]) &&
    fits('name', history.names) &&
    fits('namespace', history.namespaces) &&
    selects(textAt(target, ['labelSelector']), history.labels) &&
    selects(textAt(target, ['annotationSelector']), mapAt(original, ['metadata', 'annotations']))
  );
}

export function matchesAny(
  pattern: string | undefined,
  values: readonly (string | undefined)[],
): boolean {
  if (!pattern || mayBacktrack(pattern)) return true;
  try {
    const whole = new RegExp(`^(?:${pattern})$`);
    return values.some((value) => whole.test(value ?? 'default'));
  } catch {
    // Go may read a pattern that JavaScript cannot. A patch is blamed only for values that it holds.
    return true;
  }
}

/** Go matches in linear time, where JavaScript could take for ever. */
function mayBacktrack(pattern: string): boolean {
  return /\)[*+{]/.test(pattern) || pattern.split(/[*+?{(]/).length > mostRepeats;
}

function selects(selector: string | undefined, labels: Record<string, unknown>): boolean {
  const texts = Object.entries(labels).map(([key, value]) => [key, String(value)] as const);
  return matchesSelector(parseSelector(selector ?? '') ?? {}, Object.fromEntries(texts));
}
