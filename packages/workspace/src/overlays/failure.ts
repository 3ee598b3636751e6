import { historiesOf, Locator, severityOf, within } from '@yurt-toolkit/core/engine';
import { type Diagnostic, formatPath, listAt, type Place, textAt } from '@yurt-toolkit/core/model';
import type { Node } from './graph.js';
import type { Overlay } from './overlay.js';

const referringFields = ['resources', 'bases', 'components', 'patches', 'patchesStrategicMerge'];

/** The findings of an overlay that kustomize refuses, with one error for the cause. */
export function withCause(
  found: readonly Diagnostic[],
  overlay: Overlay,
  failure: string,
): Diagnostic[] {
  const key = /mapping key ("[^"]*") already defined/.exec(failure)?.[1];
  const repeat = found.find(
    (one) => one.rule === 'duplicate-key' && key && one.message.includes(key),
  );
  if (repeat === undefined) return [...found, ...failureFinding(overlay, failure)];
  const message = `${key ?? ''} is set twice in this map, which kustomize refuses. Remove one.`;
  return found.map((one) => (one === repeat ? { ...one, severity: 'error', message } : one));
}

/** kustomize gives no line, so this is the reference, field or patch that its words name. */
function failureFinding({ node, settings }: Overlay, failure: string): Diagnostic[] {
  const twin = secondDefinition(node, failure);
  const rule = twin ? 'duplicate-resource' : 'build-fails';
  const severity = severityOf({ rule, severity: 'error' }, settings);
  if (severity === 'off') return [];
  const { document, path } = twin ?? culpritIn(node, failure, new Set()) ?? node.place;
  const locator = new Locator(document);
  const message = twin
    ? 'Another resource of the build has this kind and name, which kustomize refuses. Rename or remove one.'
    : `kustomize cannot build this: ${failure}. Correct that, and check with "kustomize build".`;
  const location = locator.location(locator.spanOf(path));
  return [{ ...location, severity, rule, path: formatPath(path), message }];
}

function secondDefinition(node: Node, failure: string): Place | undefined {
  const [, kind, name] = /already registered id: (\w+)\.\S*?\/(\S+)\.[^.\s]+/.exec(failure) ?? [];
  if (kind === undefined) return undefined;
  const definitions = historiesOf(node)
    .filter((history) => history.kind === kind && history.names.includes(name ?? ''))
    .flatMap(({ layers }) => layers[0] ?? []);
  // One that is merely included twice is the kustomization's fault.
  const second = definitions.find(({ value }) => value !== definitions[0]?.value);
  return (
    second && { document: second.written.document, path: [...second.path, 'metadata', 'name'] }
  );
}

function culpritIn(node: Node, failure: string, seen: Set<Node>): Place | undefined {
  if (seen.has(node)) return undefined;
  seen.add(node);
  for (const child of node.children) {
    const culprit = culpritIn(child, failure, seen);
    if (culprit) return culprit;
  }
  const field = Object.keys(node.fields).find((key) => failure.includes(`unknown field "${key}"`));
  if (field !== undefined) return within(node.place, field);
  return missingReference(node, failure) ?? strayPatch(node, failure);
}

function missingReference(node: Node, failure: string): Place | undefined {
  const { fields, place } = node;
  for (const key of referringFields) {
    const index = listAt(fields, [key]).findIndex((entry) => {
      const path = textAt(entry, []) ?? textAt(entry, ['path']);
      return path !== undefined && failure.includes(path) && node.isAbsent(path);
    });
    if (index !== -1) return within(place, key, index);
  }
  return undefined;
}

/** A merge patch for an object that does not exist, or an operation on a path that does not. */
function strayPatch({ patches }: Node, failure: string): Place | undefined {
  for (const { document, value, shownAt } of patches.flatMap(({ documents }) => documents)) {
    const [kind, name] = [textAt(value, ['kind']), textAt(value, ['metadata', 'name'])];
    const isUnmatched = /no matches for Id|no resource matches/.test(failure);
    if (isUnmatched && kind && name && failure.includes(kind) && failure.includes(`/${name}.`)) {
      return shownAt ?? { document, path: ['metadata', 'name'] };
    }
    const index = listAt(value, []).findIndex((operation) => {
      const pointer = textAt(operation, ['path']);
      return pointer && failure.split(/[\s":]+/).includes(pointer);
    });
    if (index !== -1) return shownAt ?? { document, path: [index, 'path'] };
  }
  return undefined;
}
