import type { Path } from '@yurt-toolkit/core/model';
import { type DocumentSymbol, type SymbolInformation, SymbolKind } from 'vscode-languageserver';
import { type Manifest, type ManifestDocument, treeOf } from '../manifest/manifest.js';
import { isOurs } from '../manifest/ownership.js';
import { type WrittenObject, writtenObjects } from '../manifest/written-object.js';
import type { Client } from '../server/client.js';
import type { FileContext } from './context.js';

interface Entry {
  readonly name: string;
  readonly detail: string;
  readonly kind: SymbolKind;
  readonly path: Path;
  /** Where the name is written, inside `path`. */
  readonly namePath: Path;
  readonly children?: readonly Entry[];
}

/** The resources of a file that holds any of ours, each with its pools, containers and tweaks. */
export function outline(
  { manifest, workspace }: FileContext,
  client: Client,
): DocumentSymbol[] | SymbolInformation[] | null {
  if (!manifest.documents.some(isOurs)) return null;
  const symbols = manifest.documents.flatMap((document) =>
    writtenObjects(treeOf(document), manifest)
      .filter(({ kind }) => kind.trim() !== '')
      .map((object) => toSymbol(manifest, document, object, resourceEntry(object))),
  );
  if (client.nestedSymbols) return symbols;
  const uri = workspace.uriOf(manifest.file);
  const flat = (
    { name, kind, range }: DocumentSymbol,
    containerName?: string,
  ): SymbolInformation => ({ name, kind, location: { uri, range }, containerName });
  return symbols.flatMap((symbol) => [
    flat(symbol),
    ...(symbol.children ?? []).map((child) => flat(child, symbol.name)),
  ]);
}

function resourceEntry(object: WrittenObject): Entry {
  const namePath = ['metadata', 'name'];
  const name = nameAt(object, namePath) ?? object.kind;
  const kind = object.kind === 'NodePool' ? SymbolKind.Namespace : SymbolKind.Class;
  const children = object.schema
    ? [...pools(object), ...containers(object), ...tweaks(object)]
    : [];
  return { name, detail: object.kind, kind, path: [], namePath, children };
}

function pools(object: WrittenObject): Entry[] {
  const lists = [
    ['spec', 'pools'],
    ['spec', 'nodepools'],
    ['spec', 'topology', 'pools'],
  ];
  const paths = [
    ['spec', 'poolName'],
    ['spec', 'nodePool'],
    ...lists.flatMap((list) => itemsOf(object, list)),
  ];
  return paths.flatMap((path) => named(object, path, 'pool', SymbolKind.Namespace));
}

function containers(object: WrittenObject): Entry[] {
  const pod = [...(object.template?.path ?? []), 'spec', 'template', 'spec'];
  const paths = ['initContainers', 'containers'].flatMap((list) => itemsOf(object, [...pod, list]));
  return paths.flatMap((path) => named(object, path, 'container', SymbolKind.Object));
}

function tweaks(object: WrittenObject): Entry[] {
  const lists = [['spec', 'workload', 'workloadTweaks'], ['entries']];
  return lists
    .flatMap((list) => itemsOf(object, list))
    .map((path) => {
      const labels = [...path, 'nodepoolSelector', 'matchLabels'];
      const selected = object
        .stepsAt(labels)
        .map((key) => `${key}=${object.textAt([...labels, key]) ?? ''}`);
      const name = [...object.textsAt([...path, 'pools']), ...selected].join(', ').trim();
      return {
        name: name || 'selected pools',
        detail: 'tweak',
        kind: SymbolKind.Property,
        path,
        namePath: path,
      };
    });
}

/** The entry for a name, or for a map that has one. */
function named(object: WrittenObject, path: Path, detail: string, kind: SymbolKind): Entry[] {
  const namePath = object.has([...path, 'name']) ? [...path, 'name'] : path;
  const name = nameAt(object, namePath);
  return name === undefined ? [] : [{ name, detail, kind, path, namePath }];
}

/** Editors refuse a whole outline in which one name is blank. */
function nameAt(object: WrittenObject, path: Path): string | undefined {
  return object.textAt(path)?.trim() || undefined;
}

function itemsOf(object: WrittenObject, list: Path): Path[] {
  return object.stepsAt(list).map((step) => [...list, step]);
}

function toSymbol(
  manifest: Manifest,
  document: ManifestDocument,
  object: WrittenObject,
  entry: Entry,
): DocumentSymbol {
  const { name, detail, kind, path, namePath, children } = entry;
  const { tree, root } = object;
  const whole = tree.nodeAt([...root, ...path]) ?? { start: 0, end: 0 };
  const label = tree.spanOf([...root, ...namePath]);
  // They also refuse a selection outside the range, which is where an alias would put it.
  const isInside = whole.start <= label.start && label.end <= whole.end;
  return {
    name,
    detail,
    kind,
    range: manifest.rangeOf(whole, document),
    selectionRange: manifest.rangeOf(isInside ? label : whole, document),
    children: children?.map((child) => toSymbol(manifest, document, object, child)),
  };
}
