// kustomize gives no line for a failure, so this finds the entry that its words name, and says why.
import { within } from '@yurt-toolkit/core/engine';
import { listAt, type Path, type Place, quote, scalarsIn, textAt } from '@yurt-toolkit/core/model';
import { basename } from '../paths.js';
import { type Node, nodesIn } from './graph.js';

export interface Cause {
  readonly place: Place;
  readonly message: string;
}

const referringFields =
  /^(resources|bases|components|patches\w*(\.path)?|\w+Generator\.(files|envs))$/;

/** kustomize's words for a file or folder that is there, and ours. */
const faultsOfReferences: readonly (readonly [RegExp, string])[] = [
  [
    /is a directory/,
    'is a folder with no kustomization.yaml, or one that includes this. Name its files instead.',
  ],
  [/already registered id/, 'brings in an object that the build has already. Include it once.'],
  [
    /missing (Resource metadata|metadata\.name|kind)/,
    'holds a document that is no resource. Give each an apiVersion, a kind and a name.',
  ],
  [
    /unable to parse SM or JSON patch/,
    'is no patch. Give it an apiVersion, a kind and a name, or make it a list of operations.',
  ],
  [
    /expected kind 'Component'/,
    'is no component. Give it "kind: Component", or move it to "resources".',
  ],
  [/expected kind != 'Component'/, 'is a component. Move it to "components".'],
];

/** A base is built before its overlay, so it is looked at first. */
export function causeOf(top: Node, failure: string): Cause | undefined {
  const finders = [unknownField, mistypedField, faultyReference, strayPatch, strayGenerator];
  return nodesIn(top)
    .reverse()
    .flatMap((node) => finders.flatMap((find) => find(node, failure) ?? []))
    .at(0);
}

function unknownField({ fields, place }: Node, failure: string): Cause | undefined {
  const key = /unknown field "([^"]+)"/.exec(failure)?.[1];
  if (key === undefined) return undefined;
  const [inner] = scalarsIn(fields, (_, path) => path.includes(key));
  const path = key in fields ? [key] : inner?.path.slice(0, inner.path.indexOf(key) + 1);
  const message = `kustomize has no field ${quote(key)} here. Correct its name, or remove it.`;
  return path && { place: within(place, ...path), message };
}

/** Go names the field by its keys, as in `Image.images.newTag`, and says what it found there. */
function mistypedField({ fields, place }: Node, failure: string): Cause | undefined {
  const [, found = 'none', keys = '', wanted = ''] =
    /cannot unmarshal (\w+).*? struct field \w*\.([\w.]+) of type (\S+)/.exec(failure) ?? [];
  const [scalar] = scalarsIn(
    fields,
    (value, path) => (typeof value).startsWith(found) && keysOf(path) === keys,
  );
  const message = `kustomize takes no ${typeof scalar?.value} for ${quote(keys)}. ${adviceFor(wanted)}`;
  return scalar && { place: within(place, ...scalar.path), message };
}

function adviceFor(goType: string): string {
  if (goType === 'string') return 'Put the value in quotes.';
  if (goType === 'types.Patch') return 'Write "path:" before the name of the file.';
  if (goType === 'bool') return 'Write true or false.';
  if (goType.startsWith('int')) return 'Write a number.';
  return goType.startsWith('[]') ? 'Write a list.' : 'Write a map.';
}

function faultyReference(node: Node, failure: string): Cause | undefined {
  const fault = faultsOfReferences.find(([words]) => words.test(failure))?.[1];
  const references = scalarsIn(node.fields, (_, path) => referringFields.test(keysOf(path)));
  const causes = references.flatMap(({ path, value }) => {
    const written = String(value).replace(/^[^=]*=/, '');
    // kustomize names a component by its whole path.
    const names = path[0] === 'components' ? [`${basename(written)}'`] : [];
    const isNamed = [`'${written}'`, `"${written}"`, ...names].some((one) => failure.includes(one));
    const isMissing =
      node.isAbsent(written) && !written.includes('\n') && failure.includes(basename(written));
    const words = isMissing
      ? 'does not exist. Correct the path, or remove the entry.'
      : isNamed && fault;
    const place = within(node.place, ...(path.at(-1) === 'path' ? path.slice(0, -1) : path));
    return words ? { place, message: `${quote(written)} ${words}` } : [];
  });
  return causes.at(-1);
}

/** A merge patch for an object that does not exist, or an operation on a path that does not. */
function strayPatch({ patches }: Node, failure: string): Cause | undefined {
  for (const { document, value, shownAt } of patches.flatMap(({ documents }) => documents)) {
    const [kind, name] = [textAt(value, ['kind']), textAt(value, ['metadata', 'name'])];
    const isUnmatched = /no matches for Id|no resource matches/.test(failure);
    if (isUnmatched && kind && name && failure.includes(kind) && failure.includes(`/${name}.`)) {
      const message = `The build has no ${kind} ${quote(name)} for this patch. Check its name, namespace and apiVersion.`;
      return { place: shownAt ?? { document, path: ['metadata', 'name'] }, message };
    }
    const pointers = listAt(value, []).map((operation) => textAt(operation, ['path']) ?? '');
    const index = pointers.findIndex((one) => one && failure.split(/[\s":]+/).includes(one));
    if (index === -1) continue;
    const message = /test.* failed/.test(failure)
      ? 'The patched object has another value than this test expects. Correct the test or its path.'
      : 'The patched object has no such path. Correct it, or add what is missing first.';
    return { place: shownAt ?? { document, path: [index, 'path'] }, message };
  }
  return undefined;
}

function strayGenerator({ fields, place }: Node, failure: string): Cause | undefined {
  const [, kind = '', name] =
    /Kind:"(\w+)".*Name:"([^"]*)".*cannot merge or replace/.exec(failure) ?? [];
  const key = kind === 'Secret' ? 'secretGenerator' : 'configMapGenerator';
  const index = listAt(fields, [key]).findIndex(
    (entry) => name && textAt(entry, ['name']) === name && textAt(entry, ['behavior']),
  );
  if (index === -1) return undefined;
  const message = `No base has a ${kind} ${quote(name ?? '')} to change. Check its name and namespace, or remove "behavior".`;
  return { place: within(place, key, index, 'behavior'), message };
}

function keysOf(path: Path): string {
  return path.filter((step) => typeof step === 'string').join('.');
}
