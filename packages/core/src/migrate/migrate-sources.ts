import type { Runtime } from '@yurt-toolkit/schemas';
import type { Source } from '../engine/index.js';
import type { Scope } from '../kinds/index.js';
import { type Diagnostic, groupBy, type Place } from '../model/index.js';
import {
  type AreApart,
  candidatesIn,
  type Decision,
  isMigrated,
  partsOf,
  readSource,
  scopeOfFiles,
} from './candidates.js';
import { decide } from './decide.js';
import type { KustomizedOf } from './kustomized.js';
import { omissionsOf } from './left-out.js';
import { type Outcome, reportOn } from './report.js';
import { rewriteAll } from './rewrite-files.js';

export interface MigrateOptions {
  readonly to: Runtime;
  /** What a file's resources meet: one object for each environment. By default, all the files. */
  readonly scopeOf?: (source: Source) => Scope;
  readonly areApart?: AreApart;
  readonly kustomizedOf?: KustomizedOf;
  /** The files around the input, which are only searched for what the input lacks. */
  readonly others?: readonly Source[];
  /** Chooses the resources to migrate. An overrider and its subject go together. */
  readonly only?: (place: Place) => boolean;
  /** Also migrates what would lose a setting or get new volume claims. */
  readonly allowLoss?: boolean | undefined;
}

export interface MigratedFile {
  readonly source: Source;
  /** The text that positions refer to. */
  readonly before: string;
  readonly after: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly outcomes: readonly Outcome[];
  /** It, and the files that overriders tie it to. Saving only some of them could lose one. */
  readonly savedWith: readonly Source[];
  /** Whether it held only overriders, which have gone into their subjects. */
  readonly isEmptied: boolean;
  /** Why the file, or a part of it, could not be read. */
  readonly failures: readonly string[];
}

/** Rewrites files that belong together for a release. What cannot be migrated stays as it is. */
export function migrateSources(
  sources: readonly Source[],
  options: MigrateOptions,
): MigratedFile[] {
  const { to, kustomizedOf = () => undefined, others = [], only, allowLoss = false } = options;
  const files = sources.map((source) => readSource(source, kustomizedOf(source.file)?.isFragment));
  const shared = scopeOfFiles(files);
  const { scopeOf = () => shared, areApart = () => false } = options;
  const unreadable = files.flatMap(({ documents }) =>
    documents.filter(({ readable }) => !readable).map(({ document }) => document.text),
  );
  const candidates = files.flatMap(candidatesIn);
  const omissions = omissionsOf(candidates, others, scopeOf, areApart);
  const context = { to, scopeOf, areApart, kustomizedOf, unreadable, omissions, allowLoss };
  const all = decide(candidates, context);
  const { decisions, results } = rewriteAll(files, only ? chosenAmong(all, only) : all);

  const tied = tiedFiles(decisions);
  const touching = groupBy(decisions, (decision) => partsOf(decision).map(({ source }) => source));
  return results.map(({ file, text, isEmptied }) => ({
    source: file.source,
    before: file.text,
    after: text,
    ...reportOn(file, touching.get(file.source) ?? []),
    savedWith: tied.get(file.source) ?? [file.source],
    isEmptied,
    failures: file.failures,
  }));
}

/** An overrider leaves its file, so every one of its subjects must take it over. */
function chosenAmong(all: readonly Decision[], only: (place: Place) => boolean): Decision[] {
  const named = all.filter((decision) =>
    partsOf(decision).some(({ object }) => only(object.place)),
  );
  const parts = new Set(named.flatMap(partsOf));
  return all.filter((decision) => partsOf(decision).some((part) => parts.has(part)));
}

/** Files that are tied, also through others, share one list. */
function tiedFiles(decisions: readonly Decision[]): Map<Source, Source[]> {
  const tied = new Map<Source, Source[]>();
  for (const decision of decisions.filter(isMigrated)) {
    const lists = partsOf(decision).map(({ source }) => tied.get(source) ?? [source]);
    const joined = [...new Set(lists.flat())];
    for (const source of joined) tied.set(source, joined);
  }
  return tied;
}
