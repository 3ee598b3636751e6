// The failures of kustomize that the text of a patch causes.
import { historiesOf, type Kustomization, type Patch } from '@yurt-toolkit/core/engine';
import { isList, type Path, quote, scalarsIn, suggest, textAt } from '@yurt-toolkit/core/model';
import type { Node } from './graph.js';
import type { PlacedFinding } from './placed-finding.js';

type Fault = readonly [path: Path, message: string, related?: PlacedFinding['related']];

const actions = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

export function faultyPatch(node: Node, failure: string): Omit<PlacedFinding, 'rule'> | undefined {
  for (const patch of node.patches) {
    for (const { document, value, shownAt } of patch.documents) {
      if (/^\s*\[\s*\{\s*\w/.test(document.text) && failure.includes('unable to parse SM')) {
        const message =
          'kustomize reads a patch that starts with "[" as JSON. Quote its keys and values, or write a list with dashes.';
        return { place: shownAt ?? { document, path: [] }, message };
      }
      const fault = isList(value)
        ? ofOperations(value, patch, failure)
        : ofMergePatch(value, patch, failure, node);
      if (fault === undefined) continue;
      const [path, message, related] = fault;
      return { place: shownAt ?? { document, path }, message, related };
    }
  }
  return undefined;
}

function ofMergePatch(
  value: unknown,
  patch: Patch,
  failure: string,
  node: Node,
): Fault | undefined {
  const [kind, name] = [textAt(value, ['kind']), textAt(value, ['metadata', 'name'])];
  if (!kind || !name) {
    const message =
      'This is no patch. Give it an apiVersion, a kind and a name, or make it a list of operations.';
    return failure.includes('JSON patch from [patch:') ? [[], message] : undefined;
  }
  const isUnmatched = /no matches for Id|no resource matches/.test(failure);
  if (isUnmatched && !patch.target && failure.includes(kind) && failure.includes(`/${name}.`)) {
    const message = `The build has no ${kind} ${quote(name)} for this patch. Check its name, namespace and apiVersion.`;
    return [['metadata', 'name'], message, missedResource(node, kind, name)];
  }
  if (failure.includes('Multiple Strategic-Merge') && patch.target && patch.documents.length > 1)
    return [[], 'A patch with a target must be one document. Give each its own entry.'];
  const [directive] = scalarsIn(
    value,
    (word, path) => path().at(-1) === '$patch' && failure.includes(`strategy '${String(word)}'`),
  );
  return directive && [directive.path, '"$patch" has no such value. Write "delete" or "replace".'];
}

function ofOperations(operations: unknown[], patch: Patch, failure: string): Fault | undefined {
  if (failure.includes('must specify a target') && !patch.target)
    return [[], 'A list of operations needs an object to work on. Give its entry a "target".'];
  const words = failure.split(/[\s"':]+/);
  for (const [index, operation] of operations.entries()) {
    const [action, path, from] = ['op', 'path', 'from'].map((key) => textAt(operation, [key]));
    if (!actions.includes(action ?? '') && /Unexpected kind|unable to parse SM/.test(failure))
      return [[index, 'op'], 'There is no such operation. Write "add", "replace" or "remove".'];
    if (path === undefined && failure.includes('decode path'))
      return [[index], 'This operation has no "path". Add one.'];
    if (from !== undefined && failure.includes(`in ${action ?? ''} for`))
      return [[index, 'from'], 'The patched object has no such path. Correct it.'];
    if (path === undefined || !words.includes(path)) continue;
    if (!path.startsWith('/'))
      return [[index, 'path'], 'This is no JSON pointer. Write it as in "/spec/pools/0".'];
    const message = /test.* failed/.test(failure)
      ? 'The patched object has another value than this test expects. Correct the test or its path.'
      : 'The patched object has no such path. Correct it, or add what is missing first.';
    return [[index, 'path'], message];
  }
  return undefined;
}

/** The resource that a patch which matches none was likely meant for. Its name may be the slip. */
export function missedResource(
  kustomization: Kustomization,
  kind: string | undefined,
  name: string,
): PlacedFinding['related'] {
  const ofKind = historiesOf(kustomization).filter((history) => history.kind === kind);
  const names = ofKind.flatMap((history) => history.names);
  const likely = ofKind.length === 1 ? names[0] : suggest(name, names)?.word;
  const [layer] = ofKind.find((history) => likely && history.names.includes(likely))?.layers ?? [];
  if (layer === undefined || names.includes(name)) return undefined;
  return {
    place: { document: layer.written.document, path: [...layer.path, 'metadata', 'name'] },
    message: `The ${kind ?? 'resource'} has this name.`,
  };
}
