import { hasTrait, type LabelSelector } from '@yurt-toolkit/schemas';
import {
  type Template,
  templateOf,
  wellKnownKeys,
  type WorkloadResource,
} from '../../kinds/index.js';
import { nameOf } from '../../kinds/shared/wording.js';
import { isDnsSubdomain } from '../../kubernetes/index.js';
import { quote } from '../../model/index.js';
import { type Draft, type Job, loss, type Remark } from '../draft.js';
import { isEmpty } from '../values.js';
import type { PoolPair } from './pool-pairs.js';

/** What applying a migrated resource does to the running workloads, and what is left to do. */
export function effectsOf(
  job: Job<WorkloadResource>,
  pairs: readonly PoolPair[],
): Pick<Draft, 'notes' | 'remarks' | 'effect'> {
  const { resource, overrider, from, to } = job;
  const template = templateOf(resource);
  const kind = 'kind' in template ? template.kind : 'Deployment';
  const renames = pairs
    .filter(({ before, after }) => before.name !== after.name)
    .map(
      ({ before, after }) =>
        `The pool ${quote(before.name)} now goes by its NodePool's name, ${quote(after.name)}, in its workload's name and labels.`,
    );
  const remarks = 'kind' in template ? newClaims(template) : [];
  const ofOverrider = overrider ? [deletion(overrider)] : [];
  const byHand = (commands: readonly string[]): string[] =>
    commands.map((command) => `Once the new pods are ready, delete by hand: ${command}`);

  if (resource.kind !== 'YurtAppSet') {
    const note = `Applying it replaces the workloads: the YurtAppSet is a new object, and makes its own ${kind}s beside those of the ${resource.kind}.`;
    const notes = [...renames, note, ...byHand([deletion(resource), ...ofOverrider])];
    return { notes, remarks, effect: 'replaces workloads' };
  }
  const keepsWorkloads = to.openyurt === 'embedded' || hasTrait(from, 'convertsAlphaSets');
  if (keepsWorkloads) {
    const isRenamed = renames.length > 0 && !hasTrait(from, 'convertsAlphaSets');
    const note = `Applying it restarts the pods of every pool${isRenamed ? ', and replaces the workloads of those that are renamed' : ''}.`;
    const notes = [...renames, note, ...byHand(ofOverrider)];
    return isRenamed
      ? { notes, remarks, effect: 'replaces workloads' }
      : { notes, remarks: [], effect: 'restarts pods' };
  }
  const note = `The upgrade to ${nameOf(to)} replaces the workloads: its controller makes new ${kind}s and leaves the old ones running, unowned. Applying this restarts the pods of any that it has made by then.`;
  const selector = oldWorkloads(
    resource.spec && 'selector' in resource.spec ? resource.spec.selector : {},
  );
  const command = `kubectl delete ${kind.toLowerCase()} -l ${word(selector)}${inNamespace(resource)}`;
  const notes = [...renames, note, ...byHand([command, ...ofOverrider])];
  return { notes, remarks, effect: 'replaces workloads' };
}

/** A claim is named after its StatefulSet, so a new StatefulSet starts with empty ones. */
export function newClaims({ spec, path }: Template): Remark[] {
  if (isEmpty(spec.volumeClaimTemplates)) return [];
  const message =
    'The StatefulSets are replaced, and get new volume claims, which are empty. The old claims are kept: copy the data over before you delete them.';
  return [loss([...path, 'spec', 'volumeClaimTemplates'], message)];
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
