import { listAt, textAt, within } from '@yurt-toolkit/core/kustomize';
import { type Diagnostic, formatPath, type Place } from '@yurt-toolkit/core/model';
import { Locator, severityOf } from '@yurt-toolkit/core/validate';
import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Node } from './graph.js';
import type { Overlay } from './repository.js';

const rule = 'build-fails';
const referringFields = ['resources', 'bases', 'components', 'patches', 'patchesStrategicMerge'];
const longestReason = 400;

/** kustomize gives no line, so this is the reference, field or patch that its words name. */
export function failureFinding({ node, settings }: Overlay, failure: string): Diagnostic[] {
  const severity = severityOf({ rule }, settings);
  if (severity === 'off') return [];
  const { document, path } = culpritIn(node, failure, new Set()) ?? node.place;
  const locator = new Locator(document);
  const message = `kustomize cannot build this: ${briefly(failure)}. Correct that, and check with "kustomize build".`;
  const location = locator.location(locator.spanOf(path));
  return [{ ...location, severity, rule, path: formatPath(path), message }];
}

export function briefly(failure: string): string {
  return failure
    .replaceAll(process.cwd() + sep, '')
    .slice(0, longestReason)
    .replace(/\.$/, '');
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

function missingReference({ fields, folder, place }: Node, failure: string): Place | undefined {
  for (const key of referringFields) {
    const index = listAt(fields, key).findIndex((entry) => {
      const path = textAt(entry) ?? textAt(entry, 'path');
      return path !== undefined && failure.includes(path) && !existsSync(resolve(folder, path));
    });
    if (index !== -1) return within(place, key, index);
  }
  return undefined;
}

/** A merge patch for an object that does not exist, or an operation on a path that does not. */
function strayPatch({ patches }: Node, failure: string): Place | undefined {
  for (const { document, value, shownAt } of patches.flatMap(({ documents }) => documents)) {
    const [kind, name] = [textAt(value, 'kind'), textAt(value, 'metadata', 'name')];
    const isUnmatched = /no matches for Id|no resource matches/.test(failure);
    if (isUnmatched && kind && name && failure.includes(kind) && failure.includes(`/${name}.`)) {
      return shownAt ?? { document, path: ['metadata', 'name'] };
    }
    const index = listAt(value).findIndex((operation) => {
      const pointer = textAt(operation, 'path');
      return pointer && failure.split(/[\s":]+/).includes(pointer);
    });
    if (index !== -1) return shownAt ?? { document, path: [index, 'path'] };
  }
  return undefined;
}
