import type { LabelSelector, Resource, Target } from '@yurt-toolkit/schemas';
import {
  claimNamesOf,
  diffResources,
  replacedByUpgrade,
  type ResourceDiff,
} from '../../diff/index.js';
import {
  createScope,
  type Scope,
  type Template,
  templateOf,
  wellKnownKeys,
  type WorkloadResource,
} from '../../kinds/index.js';
import { isTopologySet } from '../../kinds/shared/render/resource.js';
import { nameOf } from '../../kinds/shared/rule.js';
import { isDnsSubdomain } from '../../kubernetes/index.js';
import { quoteSome } from '../../model/index.js';
import { type Job, loss, type Verdict } from '../draft.js';

const newClaims =
  'The StatefulSets are replaced, and get new volume claims, which are empty. The old claims are kept: copy the data over before you delete them.';

/** Puts into words what `diff` says of applying the result, and what is then left to do. */
export function effectsOf(job: Job<WorkloadResource>, result: Resource): Verdict {
  const { resource, overrider, from, to } = job;
  const before = scopeWith(job, from, resource, overrider);
  const diffs = diffResources(before, scopeWith(job, to, result));
  const template = templateOf(resource) as Template;
  // A selector may choose pools that the input does not name.
  const getsNewClaims = diffs.some(
    ({ pools, isGone }) =>
      pools.some(({ claims }) => claims === 'replaced') ||
      (isGone === true && claimNamesOf(template).length > 0),
  );
  const { effect, note, deletions = [] } = describe(diffs, job, template.kind);
  const byHand = [...deletions, ...(overrider ? [deletion(overrider)] : [])].map(
    (command) => `Once the new pods are ready, delete by hand: ${command}`,
  );
  const claimsPath = [...template.path, 'spec', 'volumeClaimTemplates'];
  const remarks = getsNewClaims ? [loss(claimsPath, newClaims)] : [];
  return { effect, notes: [note, ...byHand], remarks };
}

function scopeWith({ scope }: Job, target: Target, ...own: (Resource | undefined)[]): Scope {
  const entries = own.flatMap((resource) => (resource ? { resource, target } : []));
  return createScope([...scope.all('NodePool'), ...entries]);
}

function describe(
  diffs: readonly ResourceDiff[],
  { resource, to }: Job<WorkloadResource>,
  kind: string,
): Pick<Verdict, 'effect'> & { note: string; deletions?: string[] } {
  if (diffs.some(({ isGone }) => isGone)) {
    const note = `Applying it replaces the workloads: the YurtAppSet is a new object, and makes its own ${kind}s beside those of the ${resource.kind}.`;
    return { effect: 'replaces workloads', note, deletions: [deletion(resource)] };
  }
  const pools = diffs.flatMap((diff) => diff.pools);
  if (pools.some(({ note }) => note === replacedByUpgrade)) {
    const note = `The move to ${nameOf(to)} replaces the workloads: its controller makes new ${kind}s and leaves the old ones running, unowned. Applying this restarts the pods of any that it has made by then.`;
    const selector = isTopologySet(resource) && oldWorkloads(resource.spec?.selector ?? {});
    const command = selector && `kubectl delete ${kind.toLowerCase()} -l ${word(selector)}`;
    const deletions = command ? [command + inNamespace(resource)] : [];
    return { effect: 'replaces workloads', note, deletions };
  }
  const namesOf = (wanted: string): string[] =>
    pools.filter(({ change }) => change === wanted).map(({ pool }) => pool);
  const [restarted, replaced] = [namesOf('restart'), namesOf('delete')];
  if (replaced.length > 0) {
    const others = restarted.length > 0 ? `, and restarts the pods of ${quoteSome(restarted)}` : '';
    const note = `Applying it replaces the workloads of ${quoteSome(replaced)}${others}.`;
    return { effect: 'replaces workloads', note };
  }
  if (restarted.length === 0) return { note: 'Applying it restarts nothing.' };
  const where = restarted.length === pools.length ? 'every pool' : quoteSome(restarted);
  return { effect: 'restarts pods', note: `Applying it restarts the pods of ${where}.` };
}

function deletion(object: Resource): string {
  const name = word(object.metadata.name ?? '');
  return `kubectl delete ${object.kind.toLowerCase()} ${name}${inNamespace(object)}`;
}

function inNamespace({ metadata: { namespace } }: Resource): string {
  return namespace ? ` -n ${word(namespace)}` : '';
}

/** Only v1beta1's controller labels a workload with its set. */
function oldWorkloads({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator = 'In', values = [] }) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  const labels = Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`);
  const { poolLabel, setLabel } = wellKnownKeys;
  return [...labels, ...expressions, poolLabel, `!${setLabel}`].join(',');
}

function word(text: string): string {
  return isDnsSubdomain(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
