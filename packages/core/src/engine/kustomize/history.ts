// Which documents went into each object. Only names are followed through a kustomization: the
// values come from kustomize's own output.
import { groupBy, isList, isObject, listAt, mapAt, textAt, valueAt } from '../../model/index.js';
import { unpackLists } from '../../schema/index.js';
import { type History, type Kustomization, type Patch, within, type Written } from './model.js';
import { addedLabels, isTargeted } from './selection.js';
import { nameIn } from './values.js';

const generators = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };
const generatedHash = /-[a-z\d]{10}$/;

export function historiesOf(kustomization: Kustomization): History[] {
  const histories: History[] = [];
  accumulate(kustomization, histories);
  return histories;
}

/** A component works on the objects that its parent has gathered, so it is given them. */
function accumulate(kustomization: Kustomization, histories: History[]): void {
  for (const resource of kustomization.resources) {
    const added = 'fields' in resource ? historiesOf(resource) : historiesIn(resource);
    for (const history of added) histories.push(history);
  }
  histories.push(...generatedBy(kustomization));
  for (const component of kustomization.components) accumulate(component, histories);

  for (const patch of kustomization.patches) if (!patch.isLate) applyPatch(patch, histories);
  for (const history of histories) transform(history, kustomization);
  for (const patch of kustomization.patches) if (patch.isLate) applyPatch(patch, histories);
}

function historiesIn(written: Written): History[] {
  if (!isObject(written.value)) return [];
  return unpackLists(written.value).map(({ value, path }) => ({
    kind: textAt(value, ['kind']) ?? '',
    names: [nameIn(value)],
    namespaces: [textAt(value, ['metadata', 'namespace'])],
    labels: { ...mapAt(value, ['metadata', 'labels']) },
    layers: [{ role: 'resource', written, path, value }],
    kustomizations: [],
  }));
}

function generatedBy({ fields, place }: Kustomization): History[] {
  return Object.entries(generators).flatMap(([key, kind]) =>
    listAt(fields, [key]).map((entry, index) => ({
      kind,
      names: [textAt(entry, ['name']) ?? ''],
      namespaces: [textAt(entry, ['namespace'])],
      labels: {},
      layers: [],
      kustomizations: [],
      generator: within(place, key, index, 'name'),
    })),
  );
}

function transform(history: History, kustomization: Kustomization): void {
  const { fields } = kustomization;
  const [prefix = '', suffix = ''] = [
    textAt(fields, ['namePrefix']),
    textAt(fields, ['nameSuffix']),
  ];
  history.names.unshift(`${prefix}${history.names[0] ?? ''}${suffix}`);
  history.namespaces.unshift(textAt(fields, ['namespace']) ?? history.namespaces[0]);
  for (const { key, value } of addedLabels(kustomization)) history.labels[key] = value;
  history.kustomizations.push(kustomization);
}

function applyPatch({ documents, target }: Patch, histories: readonly History[]): void {
  for (const written of documents) {
    const { value } = written;
    const reached = histories.filter((history) =>
      target ? isTargeted(history, target) : isNamedBy(history, value),
    );
    for (const history of reached) {
      if (isList(value)) addOperations(history, written, value);
      else history.layers.push({ role: 'merge', written, path: [], value });
    }
  }
}

function isNamedBy({ kind, names, namespaces }: History, patch: unknown): boolean {
  const namespace = textAt(patch, ['metadata', 'namespace']);
  return (
    valueAt(patch, ['kind']) === kind &&
    names.includes(nameIn(patch)) &&
    (namespace === undefined || namespaces.some((had) => (had ?? 'default') === namespace))
  );
}

function addOperations(history: History, written: Written, operations: readonly unknown[]): void {
  for (const [index, value] of operations.entries()) {
    history.layers.push({ role: 'operation', written, path: [index], value });
    const [pointer, text] = [textAt(value, ['path']), textAt(value, ['value'])];
    if (text === undefined) continue;
    if (pointer === '/metadata/name') history.names.unshift(text);
    if (pointer === '/metadata/namespace') history.namespaces.unshift(text);
  }
}

/** Pairs each object that kustomize printed with its history. One from a chart has none. */
export function matchHistories(
  histories: readonly History[],
  objects: readonly unknown[],
): Map<unknown, History> {
  const byName = groupBy(histories, ({ kind, names }) => [`${kind}/${names[0] ?? ''}`]);
  const matches = new Map<unknown, History>();
  const matched = new Set<History>();
  const match = (find: (kind: string, name: string) => readonly History[] | undefined): void => {
    for (const built of objects.filter((object) => !matches.has(object))) {
      const candidates = find(textAt(built, ['kind']) ?? '', nameIn(built));
      const namespace = textAt(built, ['metadata', 'namespace']);
      const alike = candidates?.filter(({ namespaces }) => namespaces[0] === namespace) ?? [];
      // Without kustomize, an object may be there twice.
      const best = alike.find((one) => !matched.has(one)) ?? alike[0] ?? candidates?.[0];
      if (best === undefined) continue;
      matches.set(built, best);
      matched.add(best);
    }
  };
  match((kind, name) => byName.get(`${kind}/${name}`));
  match((kind, name) => byName.get(`${kind}/${name.replace(generatedHash, '')}`));
  const left = histories.filter((history) => !matched.has(history));
  match((kind, name) => renamedUnseen(left, kind, name));
  return matches;
}

/** A transformer or a replacement may rename too, and seldom drops the name that was written. */
function renamedUnseen(histories: readonly History[], kind: string, name: string): History[] {
  const ofKind = histories.filter((history) => history.kind === kind);
  if (ofKind.length === 1) return ofKind;
  const firstName = ({ names }: History): string => names.at(-1) ?? '';
  return ofKind
    .filter((history) => name.includes(firstName(history)))
    .sort((left, right) => firstName(right).length - firstName(left).length);
}
