import type { Runtime } from '@yurt-toolkit/schemas';
import { diagnose, type DocumentAnalysis, Locator, type Source } from '../engine/index.js';
import { createScope } from '../kinds/index.js';
import { type Diagnostic, formatPath, type Location, memoize, quote } from '../model/index.js';
import {
  type Candidate,
  type Decision,
  isMigrated,
  ranUnder,
  type ReadFile,
} from './candidates.js';
import type { Effect, Remark } from './draft.js';
import { isUnserved } from './unserved.js';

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

/** What there is to say of one file, given the decisions that touch it. */
export function reportOn(
  { source, documents }: ReadFile,
  decisions: readonly Decision[],
): { diagnostics: Diagnostic[]; outcomes: Outcome[] } {
  const locate = locator();
  const remarks = decisions.flatMap((decision) => remarksIn(source, decision, locate));
  const own = decisions.filter(({ candidate }) => candidate.source === source);
  return {
    diagnostics: distinctInOrder([...documents.flatMap(syntaxErrors), ...remarks]),
    outcomes: own.map((decision) => outcomeOf(decision, locate)),
  };
}

/** Aliases lead several paths to one place. */
function distinctInOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ line, column, message }: Diagnostic): string => `${line}:${column} ${message}`;
  const distinct = new Map(diagnostics.map((one) => [keyOf(one), one]));
  return [...distinct.values()].sort((a, b) => a.line - b.line);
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
  const locatorOf = memoize(
    ({ document, reindented }: DocumentAnalysis) => new Locator(document, reindented),
  );
  return ({ analysis, object }, { path, anchor, span }) => {
    const found = locatorOf(analysis);
    return found.location(span ?? found.spanOf([...object.place.path, ...path], anchor));
  };
}
