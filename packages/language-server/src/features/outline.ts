import { podSpecPath } from '@yurt-toolkit/core/kinds';
import type { Path, Span } from '@yurt-toolkit/core/model';
import {
  type DocumentSymbol,
  type Range,
  SymbolInformation,
  SymbolKind,
} from 'vscode-languageserver';
import { treeOf } from '../manifest/manifest.js';
import { isOurs } from '../manifest/ownership.js';
import { type WrittenObject, writtenObjects } from '../manifest/written-object.js';
import type { FileContext } from './context.js';

const parts = [
  ['pool', SymbolKind.Namespace, pools],
  ['container', SymbolKind.Object, containers],
  ['tweak', SymbolKind.Property, tweaks],
] as const;

interface Entry {
  readonly name: string;
  readonly path: Path;
  /** Where the name is written, inside `path`. */
  readonly namePath: Path;
}

/** The resources of a file that holds any of ours, each with its pools, containers and tweaks. */
export function outline(context: FileContext): DocumentSymbol[] | SymbolInformation[] | null {
  const { manifest, workspace, client } = context;
  if (!manifest.documents.some(isOurs)) return null;
  const symbols = manifest.documents.flatMap((document) =>
    writtenObjects(treeOf(document), manifest)
      .filter(({ kind }) => kind.trim() !== '')
      .map((object) => symbolOf(object, (span) => manifest.rangeOf(span, document))),
  );
  if (client.nestedSymbols) return symbols;
  const uri = workspace.documents.uriOf(manifest.file);
  const flat = ({ name, kind, range }: DocumentSymbol, parent?: string): SymbolInformation =>
    SymbolInformation.create(name, kind, range, uri, parent);
  return symbols.flatMap((symbol) => [
    flat(symbol),
    ...(symbol.children ?? []).map((child) => flat(child, symbol.name)),
  ]);
}

function symbolOf(object: WrittenObject, rangeOf: (span: Span) => Range): DocumentSymbol {
  const { tree, root } = object;
  const toSymbol = (entry: Entry, detail: string, kind: SymbolKind): DocumentSymbol => {
    const whole = tree.nodeAt([...root, ...entry.path]) ?? { start: 0, end: 0 };
    const label = tree.spanOf([...root, ...entry.namePath]);
    // Editors refuse a selection outside the range, which is where an alias would put it.
    const isInside = whole.start <= label.start && label.end <= whole.end;
    const selectionRange = rangeOf(isInside ? label : whole);
    return { name: entry.name, detail, kind, range: rangeOf(whole), selectionRange };
  };
  const namePath = ['metadata', 'name'];
  const entry = { name: nameAt(object, namePath) ?? object.kind, path: [], namePath };
  const kind = object.kind === 'NodePool' ? SymbolKind.Namespace : SymbolKind.Class;
  const children = (object.schema ? parts : []).flatMap(([detail, partKind, entriesOf]) =>
    entriesOf(object).map((part) => toSymbol(part, detail, partKind)),
  );
  return { ...toSymbol(entry, object.kind, kind), children };
}

function pools(object: WrittenObject): Entry[] {
  return named(object, [
    ['spec', 'poolName'],
    ['spec', 'nodePool'],
    ...object.pathsAt(['spec', 'pools']),
    ...object.pathsAt(['spec', 'nodepools']),
    ...object.pathsAt(['spec', 'topology', 'pools']),
  ]);
}

function containers(object: WrittenObject): Entry[] {
  const pathsIn = (list: string): Path[] => object.pathsAt(object.inTemplate(...podSpecPath, list));
  return named(object, ['initContainers', 'containers'].flatMap(pathsIn));
}

function tweaks(object: WrittenObject): Entry[] {
  const ofSet = object.pathsAt(['spec', 'workload', 'workloadTweaks']);
  return [...ofSet, ...object.pathsAt(['entries'])].map((path) => {
    const selected = object
      .pathsAt([...path, 'nodepoolSelector', 'matchLabels'])
      .map((label) => `${label.at(-1) ?? ''}=${object.textAt(label) ?? ''}`);
    const name = [...object.textsAt([...path, 'pools']), ...selected].join(', ').trim();
    return { name: name || 'selected pools', path, namePath: path };
  });
}

/** The entries for names, or for maps that have one. */
function named(object: WrittenObject, paths: readonly Path[]): Entry[] {
  return paths.flatMap((path) => {
    const namePath = object.has([...path, 'name']) ? [...path, 'name'] : path;
    const name = nameAt(object, namePath);
    return name === undefined ? [] : { name, path, namePath };
  });
}

/** Editors refuse a whole outline in which one name is blank. */
function nameAt(object: WrittenObject, path: Path): string | undefined {
  return object.textAt(path)?.trim() || undefined;
}
