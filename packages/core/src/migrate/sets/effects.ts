import { hasTrait, type LabelSelector } from '@yurt-toolkit/schemas';
import { templateOf, wellKnownKeys, type WorkloadResource } from '../../kinds/index.js';
import { nameOf } from '../../kinds/shared/wording.js';
import { isDnsSubdomain } from '../../kubernetes/index.js';
import { quote } from '../../model/index.js';
import type { Draft, Job } from '../draft.js';
import { isEmpty } from '../values.js';
import type { PoolPair } from './pool-pairs.js';

/** What applying a migrated resource does to the running workloads, and what is left to do. */
export function effectsOf(
  job: Job<WorkloadResource>,
  pairs: readonly PoolPair[],
): Pick<Draft, 'notes' | 'effect'> {
  const { resource, overrider, from, to } = job;
  const template = templateOf(resource);
  const kind = 'kind' in template ? template.kind : 'Deployment';
  const renames = pairs
    .filter(({ before, after }) => before.name !== after.name)
    .map(
      ({ before, after }) =>
        `The pool ${quote(before.name)} now goes by its NodePool's name, ${quote(after.name)}, in its workload's name and labels.`,
    );
  const claims = `New StatefulSets get new volume claims: copy the data over before you delete the old ones, which are kept.`;
  const hasClaims = 'spec' in template && !isEmpty(template.spec.volumeClaimTemplates);
  const replaced = hasClaims ? [claims] : [];
  const ofOverrider = overrider ? [deletion(overrider)] : [];
  const byHand = (commands: readonly string[]): string[] =>
    commands.map((command) => `Once the new pods are ready, delete by hand: ${command}`);

  if (resource.kind !== 'YurtAppSet') {
    const note = `Applying it replaces the workloads: the YurtAppSet is a new object, and makes its own ${kind}s beside those of the ${resource.kind}.`;
    const notes = [...renames, note, ...replaced, ...byHand([deletion(resource), ...ofOverrider])];
    return { notes, effect: 'replaces workloads' };
  }
  const keepsWorkloads = to.openyurt === 'embedded' || hasTrait(from, 'convertsAlphaSets');
  if (keepsWorkloads) {
    const isRenamed = renames.length > 0 && !hasTrait(from, 'convertsAlphaSets');
    const note = `Applying it restarts the pods of every pool${isRenamed ? ', and replaces the workloads of those that are renamed' : ''}.`;
    const notes = [...renames, note, ...(isRenamed ? replaced : []), ...byHand(ofOverrider)];
    return { notes, effect: isRenamed ? 'replaces workloads' : 'restarts pods' };
  }
  const note = `The upgrade to ${nameOf(to)} replaces the workloads: its controller makes new ${kind}s and leaves the old ones running, unowned. Applying this restarts the pods of any that it has made by then.`;
  const selector = oldWorkloads(
    resource.spec && 'selector' in resource.spec ? resource.spec.selector : {},
  );
  const command = `kubectl delete ${kind.toLowerCase()} -l ${word(selector)}${inNamespace(resource)}`;
  const notes = [...renames, note, ...replaced, ...byHand([command, ...ofOverrider])];
  return { notes, effect: 'replaces workloads' };
}

interface Named {
  readonly kind: string;
  readonly metadata: { readonly name?: string; readonly namespace?: string };
}

function deletion(object: Named): string {
  const name = word(object.metadata.name ?? '');
  return `kubectl delete ${object.kind.toLowerCase()} ${name}${inNamespace(object)}`;
}

function inNamespace({ metadata: { namespace } }: Named): string {
  return namespace ? ` -n ${word(namespace)}` : '';
}

/** Only v1beta1's controller labels a workload with its set. */
function oldWorkloads({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const expressions = matchExpressions.map(({ key, operator = 'In', values = [] }) => {
    if (operator === 'Exists' || operator === 'DoesNotExist') {
      return `${operator === 'Exists' ? '' : '!'}${key}`;
    }
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  const labels = Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`);
  return [...labels, ...expressions, wellKnownKeys.poolLabel, `!${wellKnownKeys.setLabel}`].join(
    ',',
  );
}

function word(text: string): string {
  return isDnsSubdomain(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
