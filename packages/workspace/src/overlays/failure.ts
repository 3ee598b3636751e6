import { historiesOf, Locator, severityOf } from '@yurt-toolkit/core/engine';
import {
  type Diagnostic,
  formatPath,
  type Place,
  type Settings,
  type Severity,
} from '@yurt-toolkit/core/model';
import { ignoredRules } from '@yurt-toolkit/core/yaml';
import { causeOf } from './causes.js';
import type { Node } from './graph.js';
import type { Overlay } from './overlay.js';
import type { PlacedFinding } from './unjudged.js';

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
        place: node.place,
        message: `kustomize cannot build this: ${failure}. Correct that, and check with "kustomize build".`,
        ...causeOf(node, failure),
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
