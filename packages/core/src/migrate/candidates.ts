import type { Kind, KindDefinition, Runtime, Target } from '@yurt-toolkit/schemas';
import {
  analyseFile,
  type DocumentAnalysis,
  type PlacedObject,
  scopeEntries,
  type Source,
} from '../engine/index.js';
import { createScope, identityOf, type Scope } from '../kinds/index.js';
import { groupBy, type Settings, textAt, UserError } from '../model/index.js';
import { chooseTarget } from '../schema/index.js';
import { type Draft, isRefusal } from './draft.js';
import { migratedKindOf } from './migrated-kind.js';
import { judgedAsServed } from './unserved.js';

export interface ReadFile {
  readonly source: Source;
  readonly text: string;
  readonly documents: readonly DocumentAnalysis[];
  /** Why the file, or a part of it, could not be read. */
  readonly failures: readonly string[];
}

/** Whether two files belong to environments that never meet. */
export type AreApart = (one: Source, other: Source) => boolean;

/** An OpenYurt resource of the input. */
export interface Candidate {
  readonly source: Source;
  readonly analysis: DocumentAnalysis;
  readonly object: PlacedObject;
  readonly kind: Kind | undefined;
  readonly name: string;
  readonly namespace: string;
}

/** What becomes of a resource, with its overrider if it has one. */
export interface Decision {
  readonly candidate: Candidate;
  readonly overrider?: Candidate | undefined;
  readonly wanted?: KindDefinition | undefined;
  /** Absent for a resource that is as the target wants it. */
  readonly draft?: Draft | undefined;
}

/** A fragment is passed over, whatever it holds. */
export function readSource(source: Source, isFragment = false): ReadFile {
  let text: string;
  try {
    text = source.read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { source, text: '', documents: [], failures: [error.message] };
  }
  if (isFragment) return { source, text, documents: [], failures: [] };
  // Nothing can be silenced here: what is misread would be lost.
  const settings: Settings = { ...source.settings, rules: {} };
  const { documents, failures } = analyseFile(source.file, text, settings);
  if (!documents.some(isMisshapen)) return { source, text, documents, failures };
  // The settings may name another release than it was written for. `embedded` has the fields of all.
  const lenient = analyseFile(source.file, text, { ...settings, openyurt: 'embedded' }).documents;
  const best = documents.map((analysis, index) => {
    const other = lenient[index];
    if (isMisshapen(analysis) && other && !isMisshapen(other)) return other;
    return { ...analysis, objects: analysis.objects.map((one) => judgedAsServed(one, settings)) };
  });
  return { source, text, documents: best, failures };
}

function isMisshapen({ objects, reindented }: DocumentAnalysis): boolean {
  return reindented !== undefined || objects.some(({ misshapen }) => misshapen);
}

export function candidatesIn({ source, documents }: ReadFile): Candidate[] {
  return documents.flatMap((analysis) =>
    analysis.objects.flatMap((object) => {
      const name = textAt(object.value, ['metadata', 'name']) ?? '';
      const namespace = textAt(object.value, ['metadata', 'namespace']) ?? '';
      const kind = object.definition?.kind;
      return object.ours ? { source, analysis, object, kind, name, namespace } : [];
    }),
  );
}

export function scopeOfFiles(files: readonly ReadFile[]): Scope {
  return createScope(files.flatMap(({ documents }) => documents.flatMap(scopeEntries)));
}

/** The release in the settings, if that runs the resource; or else the last one that does. */
export function ranUnder({ source: { settings }, object }: Candidate): Target | undefined {
  if (object.definition === undefined) return undefined;
  const { target, runs } = chooseTarget(object.definition, settings, object.value);
  if (runs) return target;
  return chooseTarget(object.definition, { ...settings, openyurt: 'auto' }, object.value).target;
}

/** Tells the candidate from others, were it of this kind. */
export function identityAs(kind: string, { name, namespace, source }: Candidate): string {
  return identityOf(kind, name, namespace || source.settings.namespace);
}

/**
 * The resources that each overrider is for. Where several have its subject's name, as in a folder
 * for each environment, it is for those that lie nearest.
 */
export function subjectsOf(
  candidates: readonly Candidate[],
  areApart: AreApart,
): Map<Candidate, Candidate[]> {
  const overridable = candidates.filter(
    ({ kind }) => kind === 'YurtAppSet' || kind === 'YurtAppDaemon',
  );
  const byIdentity = groupBy(overridable, (one) => [identityAs(one.kind ?? '', one)]);
  const subjects = new Map<Candidate, Candidate[]>();
  for (const overrider of candidates.filter(({ kind }) => kind === 'YurtAppOverrider')) {
    const { kind, name } = subjectNamedBy(overrider);
    const namesakes = byIdentity.get(identityAs(kind, { ...overrider, name })) ?? [];
    const named = namesakes.filter(({ source }) => !areApart(source, overrider.source));
    const best = Math.max(...named.map((subject) => nearness(overrider, subject)));
    const nearest = named.filter((subject) => nearness(overrider, subject) === best);
    subjects.set(overrider, nearest);
  }
  return subjects;
}

function subjectNamedBy({ object }: Candidate): { kind: string; name: string } {
  const text = (key: string): string => textAt(object.value, ['subject', key]) ?? '';
  return { kind: text('kind'), name: text('name') };
}

/** Whether `kubectl apply -n` could give an overrider this subject, since only one has a namespace. */
export function mayMeet(overrider: Candidate, subject: Candidate): boolean {
  const { kind, name } = subjectNamedBy(overrider);
  const hasOneNamespace = (overrider.namespace === '') !== (subject.namespace === '');
  return kind === subject.kind && name === subject.name && hasOneNamespace;
}

/** How many steps the paths of two files share. */
function nearness(one: Candidate, other: Candidate): number {
  const stepsOf = ({ source }: Candidate): string[] => source.file.split(/[/\\]/);
  const steps = stepsOf(other);
  const differing = stepsOf(one).findIndex((step, index) => step !== steps[index]);
  return differing < 0 ? steps.length : differing;
}

export function isMigrated(decision: Decision): decision is Decision & { draft: Draft } {
  return decision.draft !== undefined && !decision.draft.remarks.some(isRefusal);
}

export function wantedKindOf(
  { object: { definition } }: Candidate,
  to: Runtime,
): KindDefinition | undefined {
  return definition && migratedKindOf(definition, to);
}

export function becomesBetaSet(candidate: Candidate, to: Runtime): boolean {
  const { definition } = candidate.object;
  const wanted = wantedKindOf(candidate, to);
  const isBetaSet = wanted?.kind === 'YurtAppSet' && wanted.version === 'v1beta1';
  return isBetaSet && definition !== wanted && definition?.kind !== 'YurtAppOverrider';
}

export function partsOf({ candidate, overrider }: Decision): Candidate[] {
  return overrider ? [candidate, overrider] : [candidate];
}
