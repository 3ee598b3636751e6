// Flux's Kustomization objects as they reach the cluster, and the values of their variables.
import { historiesOf, type Variables } from '@yurt-toolkit/core/engine';
import { applyOperation, parsePointer } from '@yurt-toolkit/core/kubernetes';
import { isObject, listAt, mapAt, type Place, textAt, valueAt } from '@yurt-toolkit/core/model';
import { isKustomization } from '../overlays/graph.js';
import { folderOf } from '../paths.js';
import { isOfKind, objectsIn } from './checkout.js';
import type { Checkout } from './deployer.js';

const group = 'kustomize.toolkit.fluxcd.io';

/** The fields of `spec` that go into the kustomization as they are. */
export const changes = [
  'patches',
  'patchesStrategicMerge',
  'patchesJson6902',
  'components',
  'images',
  'namePrefix',
  'nameSuffix',
];

export interface FluxKustomization {
  /** With `place`, the `spec` that gives it its changes. */
  readonly file: string;
  readonly place: Place;
  readonly spec: Readonly<Record<string, unknown>>;
  /** False if something that is not followed here may change it too. */
  readonly isFinal: boolean;
}

/** Each as its overlays build it or, if none takes it in, as it is written. */
export function kustomizationsIn(
  files: readonly string[],
  checkout: Checkout,
): FluxKustomization[] {
  const { graph, paths } = checkout;
  const written = objectsIn(files, checkout, group, 'Kustomization');
  const holders = new Set(written.map(({ file }) => file));
  const nodes = paths.filter(isKustomization).flatMap((path) => graph.nodeAt(folderOf(path)) ?? []);
  const included = new Set(nodes.flatMap(({ children }) => children));
  const overlays = nodes.filter(
    (node) => !included.has(node) && [...node.uses.keys()].some((path) => holders.has(path)),
  );
  const patchesOthers = written.some(({ value }) =>
    listAt(value, ['spec', 'patches']).some((patch) => JSON.stringify(patch).includes('postBuild')),
  );

  const built = overlays.flatMap((node) => {
    const fileByName = new Map([...node.uses.keys()].map((one) => [graph.files.nameOf(one), one]));
    const isFinal = !patchesOthers && !node.hasReplacements;
    return historiesOf(node)
      .filter(({ layers }) => isOfKind(layers[0]?.value, group, 'Kustomization'))
      .flatMap(({ layers }) => patched(layers, fileByName, isFinal) ?? []);
  });
  const taken = new Set(overlays.flatMap(({ uses }) => [...uses.keys()]));
  const alone = written
    .filter(({ file }) => !taken.has(file))
    .map(({ file, document, value }) => ({
      file,
      place: { document, path: ['spec'] },
      spec: mapAt(value, ['spec']),
      isFinal: !patchesOthers,
    }));
  return [...built, ...alone];
}

/** Its place is that of the last layer that sets one of the `changes`. */
function patched(
  layers: ReturnType<typeof historiesOf>[number]['layers'],
  fileByName: ReadonlyMap<string, string>,
  isFinal: boolean,
): FluxKustomization | undefined {
  let object: Record<string, unknown> = {};
  let place: Place | undefined;
  for (const { role, written, value, path } of layers) {
    const before = mapAt(object, ['spec']);
    const isOperation = role === 'operation';
    const next = isOperation ? withOperation(object, value) : mergeMaps(object, mapAt(value, []));
    isFinal &&= next !== undefined;
    object = next ?? object;
    if (place && changes.every((key) => before[key] === valueAt(object, ['spec', key]))) continue;
    const { document, shownAt } = written;
    place = shownAt ?? { document, path: isOperation ? path : [...path, 'spec'] };
  }
  const file = place && fileByName.get(place.document.file);
  return place && file ? { file, place, spec: mapAt(object, ['spec']), isFinal } : undefined;
}

/** Undefined if it fails, or is of a kind that is not followed. */
function withOperation<T>(object: T, operation: unknown): T | undefined {
  const { op: action, path, value } = mapAt(operation, []);
  if (action === 'test') return object;
  if (action !== 'add' && action !== 'remove' && action !== 'replace') return undefined;
  const anything = { type: 'any' } as const;
  const pointer = { steps: parsePointer(String(path)), root: anything, shape: anything };
  const outcome = applyOperation(object, { action, pointer, value });
  return 'document' in outcome ? outcome.document : undefined;
}

/** As kustomize patches a kind that it does not know: maps merge, and lists are replaced. */
function mergeMaps(
  base: Record<string, unknown>,
  patch: Record<string, unknown>,
): Record<string, unknown> {
  const changed = Object.entries(patch).map(([key, value]) => [
    key,
    isObject(value) ? mergeMaps(mapAt(base, [key]), value) : value,
  ]);
  return { ...base, ...(Object.fromEntries(changed) as Record<string, unknown>) };
}

/** Undefined where nothing is known of them. */
export function variablesOf(
  { spec, isFinal }: FluxKustomization,
  checkout: Checkout,
): Variables | undefined {
  if (!isFinal) return undefined;
  // A pipeline may fill them in before it pushes any other kind of artifact.
  let areAll = textAt(spec, ['sourceRef', 'kind']) === 'GitRepository';
  let values: Record<string, unknown> = {};
  for (const reference of listAt(spec, ['postBuild', 'substituteFrom'])) {
    const data = configMapData(reference, checkout);
    // A source that is not known may replace any value before it.
    values = data ? { ...values, ...data } : {};
    areAll &&= data !== undefined;
  }
  const entries = Object.entries({ ...values, ...mapAt(spec, ['postBuild', 'substitute']) });
  return {
    values: Object.fromEntries(
      entries.map(([name, value]) => [name, String(value).replaceAll('\n', '')]),
    ),
    areAll,
  };
}

/** Only if the repository has exactly one of that name, since each cluster may have its own. */
function configMapData(
  reference: unknown,
  checkout: Checkout,
): Record<string, unknown> | undefined {
  const name = textAt(reference, ['name']);
  if (name === undefined || textAt(reference, ['kind']) !== 'ConfigMap') return undefined;
  const files = checkout.paths.filter((path) => checkout.graph.files.textOf(path).includes(name));
  const mayBeChanged = (path: string): boolean =>
    isKustomization(path) &&
    new RegExp(`name\\W+${name.replace(/\W/g, '.')}\\b`).test(checkout.graph.files.textOf(path));
  const [only, other] = objectsIn(files, checkout, 'v1', 'ConfigMap').filter(
    ({ value }) => textAt(value, ['metadata', 'name']) === name,
  );
  const isClear =
    only && !other && only.document.ownedBy === undefined && !files.some(mayBeChanged);
  return isClear ? mapAt(only.value, ['data']) : undefined;
}
