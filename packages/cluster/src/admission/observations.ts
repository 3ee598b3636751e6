import { isError } from '@yurt-toolkit/core/kinds';
import {
  type Finding,
  formatPath,
  groupBy,
  type Path,
  quote,
  quoteSome,
  startsWith,
} from '@yurt-toolkit/core/model';
import { followFieldPath } from '../apply/field-path.js';
import { fieldFaultsOf } from '../apply/refusals.js';
import type { ClusterError } from '../errors/errors.js';
import { type Refuser, refuserIn } from '../errors/refuser.js';
import { sentence } from '../errors/wording.js';
import { complaintsIn, pathMeantBy, type Suspects, templatePath } from './blame.js';
import type { PoolRender, Renders } from './renders.js';

/** A finding that only a cluster can give. */
export interface Observation extends Pick<Finding, 'rule' | 'path' | 'message'> {
  /** Tells apart observations of one rule at one path. Their words may differ from pool to pool. */
  readonly topic: string;
  /** Whether a finding of our own rules has said the same. `path` is this one's, as it is written. */
  readonly repeats: (own: Finding, path: Path) => boolean;
}

export interface OwnedObservation extends Observation {
  readonly owner: string;
}

export function observeRefusal(error: ClusterError, suspects: Suspects): Observation[] {
  const rule = 'refused-by-cluster';
  const refuser = refuserIn(error.message);
  const subject = `${nameOf(refuser)} refuses ${objectOf(suspects)}`;
  // The server stops at its first objection, and our rules know the ones that it has itself.
  const repeats = (own: Finding, path: Path): boolean =>
    isError(own) && (refuser === undefined || isOfPolicy(own, refuser) || overlap(own.path, path));
  const said = refuser?.reason ?? error.message.replace(/^.*? is (forbidden|invalid): /, '');
  const start = suspects.isAboutPod ? templatePath : [];
  const root = suspects.isAboutPod ? suspects.workload.spec?.template : suspects.workload;
  const faults = fieldFaultsOf(error).map(({ field, message }) => ({
    path: [...start, ...followFieldPath(field, root).path],
    words: `${field}: ${message}`,
  }));
  const complaints = complaintsIn(said.replace(/^.*strict decoding error: /, '')).map((words) => ({
    path: pathMeantBy(words, suspects),
    words,
  }));
  const byPath = groupBy(faults.length > 0 ? faults : complaints, ({ path }) => [formatPath(path)]);
  return Array.from(byPath.values(), (same) => {
    const message = `${subject}: ${same.map(({ words }) => sentence(words)).join(' ')}`;
    return { rule, path: same[0].path, topic: subject, message, repeats };
  });
}

export function observeWarning(warning: string, suspects: Suspects): Observation {
  const refuser = refuserIn(warning);
  const words = refuser?.reason ?? warning;
  const isOfPodSecurity = warning.includes('violate PodSecurity');
  return {
    rule: 'warned-by-cluster',
    path: pathMeantBy(words, suspects),
    // A workload and its pod often get the same warning, with paths that start differently.
    topic: words.replace(/^\S*spec\.\S+/, ''),
    message: `${nameOf(refuser)} warns of ${objectOf(suspects)}: ${sentence(words)}`,
    repeats: (own, path) =>
      overlap(own.path, path) ||
      isOfPolicy(own, refuser) ||
      (isOfPodSecurity && own.rule.startsWith('pod-security')),
  };
}

/** Moves what was observed in workloads to where it is written: once, naming the pools. */
export function atTheirCauses(
  observed: readonly (readonly [PoolRender, Observation])[],
  { fallback, pools }: Renders,
): OwnedObservation[] {
  const moved = observed.map(([{ pool, causeOf, workload }, observation]) => {
    const cause = causeOf(observation.path) ?? causeOf(templatePath) ?? fallback;
    // At the resource's name, nothing else says which of its workloads is meant.
    const which =
      cause === fallback ? ` This is about ${quote(workload.metadata?.name ?? '')}.` : '';
    return { ...observation, message: observation.message + which, pool, ...cause };
  });
  const groups = groupBy(moved, ({ owner, rule, path, topic }) => [
    `${owner} ${rule} ${formatPath(path)} ${topic}`,
  ]);
  return Array.from(groups.values(), (group) => {
    const [first] = group;
    const names = [...new Set(group.map(({ pool }) => pool))];
    if (names.length === pools.length && first.rule !== 'no-node-fits') return first;
    const noun = names.length === 1 ? 'pool' : 'pools';
    return { ...first, message: `In ${noun} ${quoteSome(names)}: ${first.message}` };
  });
}

function nameOf(refuser: Refuser | undefined): string {
  return refuser ? `The ${refuser.kind} ${quote(refuser.name)}` : 'The API server';
}

function objectOf({ isAboutPod, workload }: Suspects): string {
  return isAboutPod ? 'the pods' : `the ${workload.kind ?? 'workload'}`;
}

function isOfPolicy({ message }: Finding, refuser: Refuser | undefined): boolean {
  return refuser?.kind === 'policy' && message.includes(quote(refuser.name));
}

function overlap(own: Path, path: Path): boolean {
  return startsWith(own, path) && own.length <= path.length + 1;
}
