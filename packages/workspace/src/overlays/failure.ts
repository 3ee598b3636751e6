import { historiesOf, Locator, severityOf, within } from '@yurt-toolkit/core/engine';
import {
  type Diagnostic,
  formatPath,
  listAt,
  type Place,
  scalarsIn,
  type Settings,
  type Severity,
  textAt,
} from '@yurt-toolkit/core/model';
import { ignoredRules } from '@yurt-toolkit/core/yaml';
import type { Node } from './graph.js';
import type { Overlay } from './overlay.js';
import type { PlacedFinding } from './unjudged.js';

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
  const finding: PlacedFinding = twin
    ? {
        rule: 'duplicate-resource',
        place: twin,
        message:
          'Another resource of the build has this kind and name, which kustomize refuses. Rename or remove one.',
      }
    : {
        rule: 'build-fails',
        place: culpritIn(node, failure, new Set()) ?? node.place,
        message: `kustomize cannot build this: ${failure}. Correct that, and check with "kustomize build".`,
      };
  return located(finding, settings, 'error');
}

/** Empty if the finding is silenced. */
export function located(
  { rule, place, message }: PlacedFinding,
  settings: Settings,
  usual?: Severity,
): Diagnostic[] {
  const severity = severityOf({ rule, severity: usual }, settings);
  const locator = new Locator(place.document);
  const span = locator.spanOf(place.path);
  if (severity === 'off' || ignoredRules(place.document.text)(rule, span)) return [];
  return [{ ...locator.location(span), severity, rule, path: formatPath(place.path), message }];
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
  return (
    mistypedField(node, failure) ?? missingReference(node, failure) ?? strayPatch(node, failure)
  );
}

/** Go names the field by its keys, as in `Image.images.newTag`, and says what it found there. */
function mistypedField({ fields, place }: Node, failure: string): Place | undefined {
  const [, found, keys] =
    /cannot unmarshal (\w+).*? struct field \w*\.([\w.]+)/.exec(failure) ?? [];
  const [scalar] = scalarsIn(
    fields,
    (value, path) =>
      (typeof value).startsWith(found ?? 'none') &&
      path.filter((step) => typeof step === 'string').join('.') === keys,
  );
  return scalar && within(place, ...scalar.path);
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
