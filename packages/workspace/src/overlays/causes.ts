// kustomize gives no line for a failure, so this finds the entry that its words name, and says why.
import { historiesOf, within } from '@yurt-toolkit/core/engine';
import {
  groupBy,
  isObject,
  type Path,
  type Place,
  quote,
  scalarsIn,
  textAt,
  valueAt,
} from '@yurt-toolkit/core/model';
import { basename } from '../paths.js';
import { faultsOfEntries } from './entry-faults.js';
import { isRemote, type Node, nodesIn } from './graph.js';
import { faultyPatch } from './patch-faults.js';
import type { PlacedFinding } from './placed-finding.js';
import { keysOf, referencesIn } from './references.js';

type Cause = Omit<PlacedFinding, 'rule'>;

/** kustomize's words for a file or folder that is there, and ours. */
const faultsOfReferences: readonly (readonly [RegExp, string])[] = [
  [
    /is a directory|must resolve to a file|unable to find one of/,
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
  [
    /is not in or below/,
    "is outside this kustomization's folder. Move it here, or name a folder that has its own kustomization.",
  ],
  [/file is not directory/, "is a file. Name the component's folder."],
];

/** Where the cause is not known, it is the whole kustomization, with kustomize's words. */
export function causeOf(top: Node, failure: string): PlacedFinding {
  const finders = [unknownField, mistypedField, faultyPatch, faultyReference, faultyEntry];
  // A base is built before its overlay, so it is looked at first.
  const [cause] = nodesIn(top)
    .reverse()
    .flatMap((node) => finders.flatMap((find) => find(node, failure) ?? []));
  return (
    secondDefinition(top, failure) ?? {
      rule: 'build-fails',
      place: top.place,
      message: `kustomize cannot build this: ${failure}. Correct that, and check with "kustomize build".`,
      ...(cause ?? unreadableResource(top, failure)),
    }
  );
}

function unknownField({ fields, place }: Node, failure: string): Cause | undefined {
  const key = /unknown field "([^"]+)"/.exec(failure)?.[1];
  if (key === undefined) return undefined;
  const path = pathsIn(fields).find((one) => one.at(-1) === key);
  const message = `kustomize has no field ${quote(key)} here. Correct its name, or remove it.`;
  return path && { place: within(place, ...path), message };
}

/** Go names the field by its keys, as in `Image.images.newTag`, and says what it found there. */
function mistypedField({ fields, place }: Node, failure: string): Cause | undefined {
  const [, found = '', field, wanted = ''] =
    /cannot unmarshal (\w+).*? struct field \w*\.([\w.]+) of type (\S+)/.exec(failure) ?? [];
  if (field === undefined) return undefined;
  // A struct that is embedded in another has no key, and goes by the name of its type.
  const keys = field.replace(/\b[A-Z]\w*\./g, '');
  const type = { array: 'list', object: 'map', bool: 'boolean' }[found] ?? found;
  // A value in a map goes by the name of the map.
  const path = pathsIn(fields).find(
    (one) =>
      typeOf(valueAt(fields, one)) === type &&
      [one, one.slice(0, -1)].some((steps) => keysOf(steps) === keys),
  );
  const isLiteral = keys.endsWith('.literals') && wanted === 'string';
  const advice = isLiteral ? 'Write it as "key=value".' : adviceFor(wanted, type);
  const message = `kustomize takes no ${type} for ${quote(keys)}. ${advice}`;
  return path && { place: within(place, ...path), message };
}

function typeOf(value: unknown): string {
  if (Array.isArray(value)) return 'list';
  return isObject(value) ? 'map' : typeof value;
}

/** Those of the scalars, and of the lists and maps around them, the shortest first. */
function pathsIn(fields: unknown): Path[] {
  return scalarsIn(fields)
    .flatMap(({ path }) => path.map((_, index) => path.slice(0, index + 1)))
    .sort((left, right) => left.length - right.length);
}

function adviceFor(goType: string, found: string): string {
  if (goType === 'string')
    return found === 'list' || found === 'map' ? 'Write one text.' : 'Put the value in quotes.';
  if (goType === 'types.Patch') return 'Write "path:" before the name of the file.';
  if (goType === 'bool') return 'Write true or false.';
  if (goType.startsWith('int')) return 'Write a number.';
  return goType.startsWith('[]') ? 'Write a list.' : 'Write a map.';
}

function faultyReference(node: Node, failure: string): Cause | undefined {
  const fault = faultsOfReferences.find(([words]) => words.test(failure))?.[1];
  const causes = referencesIn(node).flatMap(({ field, written, place }) => {
    // kustomize names a component by its whole path.
    const names = field === 'components' ? [`${basename(written)}'`] : [];
    const isNamed = [`'${written}'`, `"${written}"`, ...names].some((one) => failure.includes(one));
    const isMissing = node.isAbsent(written) && failure.includes(basename(written));
    const absence = isRemote(written)
      ? 'cannot be fetched. Check the address, and your access to it.'
      : 'does not exist. Correct the path, or remove the entry.';
    const words = isMissing ? absence : isNamed && fault;
    return words ? { place, message: `${quote(written)} ${words}` } : [];
  });
  return causes.at(-1);
}

function faultyEntry({ fields, place }: Node, failure: string): Cause | undefined {
  for (const { words, field, fits, shownAt = [], message } of faultsOfEntries) {
    const [isSaid, named = ''] = words.exec(failure) ?? [];
    if (isSaid === undefined) continue;
    const path = pathsIn(fields).findLast(
      (one) => field.test(one.join('.')) && fits(valueAt(fields, one), named),
    );
    if (path)
      return { place: within(place, ...path.concat(shownAt)), message: message(quote(named)) };
  }
  return undefined;
}

/** What kustomize stumbles over in a resource of any kind. */
function unreadableResource(top: Node, failure: string): Cause | undefined {
  const layers = historiesOf(top).flatMap((history) => history.layers.slice(0, 1));
  for (const { written, path, value } of layers) {
    const at = (...steps: Path): Cause['place'] => within({ ...written, path }, ...steps);
    const key = ['labels', 'annotations'].find(
      (one) => !isObject(valueAt(value, ['metadata', one]) ?? {}),
    );
    if (key && /wrong node kind|^panic/.test(failure)) {
      const message = `kustomize takes only a map for ${quote(key)}. Write each as "name: value".`;
      return { place: at('metadata', key), message };
    }
    if (!failure.includes('unsupported type: map')) continue;
    const number = pathsIn(value).find((one) => isNumberAsKey(one.at(-1), written.document.text));
    const message = 'kustomize takes no number as a key. Put it in quotes.';
    if (number) return { place: at(...number), message };
  }
  return undefined;
}

function isNumberAsKey(key: unknown, text: string): boolean {
  return typeof key === 'string' && /^\d+$/.test(key) && text.split(/[\s{,]/).includes(`${key}:`);
}

function secondDefinition(node: Node, failure: string): PlacedFinding | undefined {
  const [, kind, name = ''] =
    /already registered id: (\w+)\.\S*?\/(\S+)\.[^.\s]+/.exec(failure) ?? [];
  if (kind === undefined && !failure.includes('ID conflict')) return undefined;
  const suspects = historiesOf(node).filter(
    (history) => kind === undefined || (history.kind === kind && history.names.includes(name)),
  );
  const twins = groupBy(suspects, ({ layers, names, namespaces, ...history }) => [
    [textAt(layers[0]?.value, ['apiVersion']), history.kind, names[0], namespaces[0]].join(),
  ]);
  // One that is merely included twice is the kustomization's fault.
  const [[first, second] = []] = [...(kind ? [suspects] : twins.values())].flatMap((histories) => {
    const layers = histories.flatMap((history) => history.layers[0] ?? []);
    const other = layers.find(({ value }) => value !== layers[0]?.value);
    return other ? [[layers[0], other]] : [];
  });
  if (first === undefined || second === undefined) return undefined;
  const nameIn = ({ written, path }: typeof first): Place => ({
    document: written.document,
    path: [...path, 'metadata', 'name'],
  });
  return {
    rule: 'duplicate-resource',
    place: nameIn(second),
    message:
      'Another resource of the build has this kind and name, which kustomize refuses. Rename or remove one.',
    related: { place: nameIn(first), message: 'It is first defined here.' },
  };
}
