import { quote } from '../../../model/index.js';
import { descendants } from '../values.js';
import type { BuildFinding, BuiltObject } from './rule.js';

/** In a list that it replaces, kustomize copies `$patch` to its output like any other key. */
export function* leftoverDirectives(object: BuiltObject): Generator<BuildFinding> {
  if (!object.place.document.text.includes('$patch')) return;
  for (const [path] of descendants(object.value)) {
    const firstIndex = path.findIndex((step) => typeof step === 'number');
    // The "patch" of a v1alpha1 pool is a merge patch itself.
    if (path.at(-1) !== '$patch' || firstIndex === -1 || path.includes('patch')) continue;
    const list = path.slice(0, firstIndex);
    const message = `kustomize does not merge ${quote(String(list.at(-1)))}, so it replaces the list and leaves "$patch" in its output, where it is no field. Use a JSON patch, or write the whole list without it.`;
    yield {
      object,
      covers: { object, path: list },
      finding: { rule: 'unknown-field', path, anchor: 'key', message },
    };
  }
}
