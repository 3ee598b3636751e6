import type { Resource } from '@yurt-toolkit/schemas';
import { checkObjectMeta, Field, longestLabel } from '../../kubernetes/index.js';
import {
  deepEqual,
  type Finding,
  formatPath,
  type Json,
  mostCandidates,
  type Path,
  quote,
  suggestOr,
  unknownChoice,
} from '../../model/index.js';
import { isError } from '../catalogue.js';
import { knowsOf } from './lookup.js';
import { relatedToMeant, type Rule, type RuleContext, whereIn } from './rule.js';

export function specOf({ report }: Pick<RuleContext, 'report'>): Field {
  return Field.of(['spec'], report);
}

/** For a value that no webhook checks, so that a wrong one is accepted and then misread. */
export function checkUnenforcedChoice(
  value: string | undefined,
  field: Field,
  choices: readonly string[],
): void {
  if (!value || choices.includes(value)) return;
  field.add({ ...unknownChoice(field.path, value, choices), severity: 'warning' });
}

/** Returns a test that says whether a key is new, and warns of each one that is not. */
export function repeatFinder(noun: string): (key: string, field: Field) => boolean {
  const seen = new Map<string, Field>();
  return (key, field) => {
    const first = seen.get(key);
    if (first === undefined) {
      seen.set(key, field);
      return true;
    }
    field.report('repeated-entry', `The ${noun} ${quote(key)} is listed twice. Remove one.`, {
      related: [{ message: 'First listed here.', path: first.path }],
    });
    return false;
  };
}

/** Nodes join a pool or a gateway by carrying its name in a label. */
export function checkNameFitsLabel(
  { kind, metadata: { name = '' } }: Resource,
  label: string,
  { report }: Pick<RuleContext, 'report'>,
): void {
  if (name.length <= longestLabel) return;
  const message = `No node can join this ${kind}: its name has ${name.length} characters, and the label ${label} takes ${longestLabel}. Shorten the name.`;
  report({ rule: 'name-too-long-for-label', path: ['metadata', 'name'], message });
}

/** Whether a selector says more than the membership label that the webhook puts in its place. */
export function isCustomSelector(selector: unknown, label: string, name = ''): boolean {
  const harmless: Json[] = [
    {},
    { matchLabels: {} },
    { matchLabels: { [label]: name } },
    { matchExpressions: [{ key: label, operator: 'In', values: [name] }] },
  ];
  return selector !== undefined && !harmless.some((form) => deepEqual(form, selector));
}

/** Some webhooks judge the stored object too, so that an invalid one can never be corrected. */
export function checkStoredObject<R extends Resource>(
  resource: R,
  context: RuleContext<R>,
  webhook: Rule<R>,
): void {
  const { previous, target, report } = context;
  if (previous === undefined) return;
  const refusalOf = (object: R): Finding | undefined => {
    const findings: Finding[] = [];
    webhook(object, { ...context, report: (finding) => findings.push(finding) });
    return findings.find(isError);
  };
  const refusal = refusalOf(previous);
  if (refusal === undefined || refusalOf(resource) !== undefined) return;
  const message = `OpenYurt ${target.openyurt} refuses every update of this ${resource.kind}, because the stored one is invalid at ${formatPath(refusal.path)}. Restore what it lacks, or delete it and create it again.`;
  report({ rule: 'stored-object-invalid', path: ['metadata', 'name'], message });
}

interface Outcome {
  /** What follows from the pool's absence, as a clause: `it gets no workload`. */
  readonly consequence: string;
  /** Whether the target's webhook refuses the object. That is certain only against a cluster. */
  readonly refused?: boolean;
}

/** Reports a NodePool that is named but absent. */
export function checkPoolExists(
  name: string,
  path: Path,
  { scope, report }: Pick<RuleContext, 'scope' | 'report'>,
  { consequence, refused = false }: Outcome,
): void {
  if (scope.find('NodePool', name) !== undefined) return;
  if (!knowsOf('NodePool', scope)) return;
  const pools = scope.all('NodePool');
  const known = pools.length > mostCandidates ? [] : pools;
  const names = known.map(({ resource }) => resource.metadata.name ?? '');
  const next = suggestOr(name, names, 'Create it, or correct the name.');
  const message = `There is no NodePool ${quote(name)} ${whereIn(scope)}, so ${consequence}. ${next}`;
  const related = relatedToMeant(name, names, (meant) => scope.find('NodePool', meant));
  const finding = { rule: 'missing-nodepool', path, message, related } as const;
  report(refused && scope.complete ? { ...finding, severity: 'error' } : finding);
}

export const checkMetadata: Rule<Resource> = ({ kind, metadata }, { report }) => {
  if (!metadata.name && !metadata.generateName) {
    const message = `The ${kind} has no name. Add "name" under "metadata".`;
    report({ rule: 'missing-field', path: ['metadata', 'name'], message });
  }
  checkObjectMeta(metadata, Field.of(['metadata'], report));
};
