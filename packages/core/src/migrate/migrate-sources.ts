import type { Runtime } from '@yurt-toolkit/schemas';
import {
  diagnose,
  type DocumentAnalysis,
  Locator,
  type PlacedObject,
  type Source,
} from '../engine/index.js';
import { createScope, type Scope } from '../kinds/index.js';
import {
  type Diagnostic,
  formatPath,
  groupBy,
  type Location,
  type Place,
  quote,
} from '../model/index.js';
import {
  type AreApart,
  type Candidate,
  candidatesIn,
  type Decision,
  ranUnder,
  type ReadFile,
  readSource,
  scopeOfFiles,
} from './candidates.js';
import { decide, isMigrated } from './decide.js';
import { type Effect, refusal, refused, type Remark } from './draft.js';
import type { KustomizedOf } from './kustomized.js';
import { omissionsOf } from './left-out.js';
import { type Changes, rewriteFile, type Rewritten } from './rewrite-file.js';
import { isUnserved } from './unserved.js';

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

/** What became of one resource. */
export interface Outcome {
  readonly state: 'migrated' | 'refused' | 'current';
  /** Of its `apiVersion`, in the text as it was. */
  readonly location: Location;
  /** Such as `YurtAppDaemon "web" (v1alpha1)`. */
  readonly subject: string;
  /** The release that it was taken to run under. */
  readonly from?: Runtime | undefined;
  /** Such as `YurtAppSet v1beta1`. */
  readonly to?: string | undefined;
  readonly effect?: Effect | undefined;
  readonly notes: readonly string[];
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
  return results.map(({ file: { source, text, documents, failures }, text: after, isEmptied }) => {
    const locate = locator();
    const own = touching.get(source) ?? [];
    const remarks = own.flatMap((decision) => remarksIn(source, decision, locate));
    return {
      source,
      before: text,
      after,
      diagnostics: distinctInOrder([...documents.flatMap(syntaxErrors), ...remarks]),
      outcomes: own
        .filter(({ candidate }) => candidate.source === source)
        .map((decision) => outcomeOf(decision, locate)),
      savedWith: tied.get(source) ?? [source],
      isEmptied,
      failures,
    };
  });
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

/** Aliases lead several paths to one place. */
function distinctInOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ line, column, message }: Diagnostic): string => `${line}:${column} ${message}`;
  const distinct = new Map(diagnostics.map((one) => [keyOf(one), one]));
  return [...distinct.values()].sort((a, b) => a.line - b.line);
}

function partsOf({ candidate, overrider }: Decision): Candidate[] {
  return overrider ? [candidate, overrider] : [candidate];
}

const whyStuck = {
  sops: 'SOPS has signed this file, or that of its overrider, and could not decrypt it after a change. Decrypt it, migrate it, and encrypt it again.',
  template:
    'This file, or that of its overrider, is a template of another tool, so its meaning is not known yet. Migrate its rendered output, and carry the changes over by hand.',
  syntax:
    'This document uses YAML that cannot be rearranged without changing a value, such as a block of text that keeps its last blank lines. Write that more plainly.',
};

/** A document that cannot be rewritten stays, and then so must the overriders meant for it. */
function rewriteAll(
  files: readonly ReadFile[],
  decisions: readonly Decision[],
): { decisions: readonly Decision[]; results: (Rewritten & { file: ReadFile })[] } {
  const changes = changesOf(decisions);
  const results = files.map((file) => ({ file, ...rewriteFile(file, changes) }));
  const stuck = new Set(results.flatMap((result) => result.stuck));
  if (stuck.size === 0) return { decisions, results };
  const fewer = decisions.map((decision) => {
    const part =
      isMigrated(decision) && partsOf(decision).find(({ analysis }) => stuck.has(analysis));
    if (!part) return decision;
    const message = whyStuck[part.analysis.document.ownedBy ?? 'syntax'];
    return { ...decision, draft: refused([refusal(['apiVersion'], message)]) };
  });
  return rewriteAll(files, fewer);
}

function changesOf(decisions: readonly Decision[]): Changes {
  const changes = new Map<PlacedObject, Decision | 'absorbed'>();
  const needed = new Set(
    decisions.filter((one) => !isMigrated(one)).map(({ overrider }) => overrider),
  );
  for (const decision of decisions.filter(isMigrated)) {
    const { candidate, overrider } = decision;
    changes.set(candidate.object, decision);
    if (overrider && !needed.has(overrider)) changes.set(overrider.object, 'absorbed');
  }
  return changes;
}

function syntaxErrors(analysis: DocumentAnalysis): Diagnostic[] {
  if (analysis.readable) return [];
  const found = diagnose(analysis, { scope: createScope([]) });
  return found.filter(({ severity }) => severity === 'error');
}

function outcomeOf(decision: Decision, locate: Locate): Outcome {
  const { candidate, overrider, wanted, draft } = decision;
  const { definition, value } = candidate.object;
  const name = `${candidate.kind ?? 'Resource'} ${quote(candidate.name)}`;
  const version = isUnserved(value) ? 'v1alpha1' : definition?.version;
  const own = version ? `${name} (${version})` : name;
  const unmigrated = draft === undefined ? 'current' : 'refused';
  return {
    state: isMigrated(decision) ? 'migrated' : unmigrated,
    location: locate(candidate, { path: ['apiVersion'] }),
    subject: overrider ? `${own} with YurtAppOverrider ${quote(overrider.name)}` : own,
    from: ranUnder(candidate)?.openyurt,
    to: wanted && `${wanted.kind} ${wanted.version}`,
    effect: draft?.effect,
    notes: draft?.notes ?? [],
  };
}

function remarksIn(source: Source, decision: Decision, locate: Locate): Diagnostic[] {
  const { candidate, overrider = candidate, draft } = decision;
  return (draft?.remarks ?? []).flatMap((remark) => {
    const holder = remark.source === 'overrider' ? overrider : candidate;
    if (holder.source !== source) return [];
    const { rule, message, path, severity = 'error' } = remark;
    return { ...locate(holder, remark), severity, rule, path: formatPath(path), message };
  });
}

type Locate = (candidate: Candidate, at: Pick<Remark, 'path' | 'anchor' | 'span'>) => Location;

/** Finds paths in the input, parsing each document once. */
function locator(): Locate {
  const locators = new Map<DocumentAnalysis, Locator>();
  return ({ analysis, object }, { path, anchor, span }) => {
    const found = locators.get(analysis) ?? new Locator(analysis.document, analysis.reindented);
    locators.set(analysis, found);
    return found.location(span ?? found.spanOf([...object.place.path, ...path], anchor));
  };
}
