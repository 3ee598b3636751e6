import {
  type EdgexSources,
  frameworkName,
  frameworksAmong,
  type ScopeEntry,
} from '../kinds/index.js';
import { UserError } from '../model/index.js';
import { splitDocuments } from '../yaml/index.js';
import { type DocumentAnalysis, scopeEntries } from './analyse-document.js';
import { analyseDocuments, type Source } from './source.js';

/** The kinds that rules look up. Workloads, of which there may be very many, are not among them. */
const referredKinds =
  /kind\W+(?:NodePool|YurtAppOverrider|YurtStaticSet|YurtIngress|PlatformAdmin|Device|Gateway)/i;
const overriderSubjects = /YurtApp(?:Set|Daemon)/;

/** Collects the resources that others depend on, without reading the rest as YAML. */
export function gatherScopeEntries(sources: readonly Source[]): ScopeEntry[] {
  const entries = [...entriesMatching(sources, referredKinds)];
  const subjects = new Set(
    entries.flatMap(({ resource }) =>
      resource.kind === 'YurtAppOverrider' ? [resource.subject.name] : [],
    ),
  );
  if (subjects.size === 0) return entries;
  for (const entry of entriesMatching(sources, overriderSubjects)) {
    if (subjects.has(entry.resource.metadata.name ?? '')) entries.push(entry);
  }
  return entries;
}

/** Adds the input's framework ConfigMaps, which are looked for only if a PlatformAdmin needs them. */
export function gatherEdgex(
  sources: readonly Source[],
  entries: readonly ScopeEntry[],
  known: EdgexSources | undefined,
): EdgexSources | undefined {
  if (!entries.some(({ resource }) => resource.kind === 'PlatformAdmin')) return known;
  const written = frameworksAmong([...documentsMatching(sources, new RegExp(frameworkName))]);
  return { ...known, frameworks: [...(known?.frameworks ?? []), ...written] };
}

function* entriesMatching(sources: readonly Source[], pattern: RegExp): Generator<ScopeEntry> {
  for (const document of documentsMatching(sources, pattern)) yield* scopeEntries(document);
}

function* documentsMatching(
  sources: readonly Source[],
  pattern: RegExp,
): Generator<DocumentAnalysis> {
  for (const source of sources) {
    const text = readIfPossible(source);
    if (!pattern.test(text)) continue;
    const matching = splitDocuments(source.file, text).filter((part) => pattern.test(part.text));
    yield* analyseDocuments(matching, source.settings).documents;
  }
}

/** An unreadable file is reported when its own turn comes. */
export function readIfPossible(source: Source): string {
  try {
    return source.read();
  } catch (error) {
    if (error instanceof UserError) return '';
    throw error;
  }
}
