// The two sides of "Compare with the Cluster", written alike so that only real differences show.
import { liveEntry } from '@yurt-toolkit/cluster/facts';
import type { RolloutState } from '@yurt-toolkit/cluster/rollout';
import {
  applyDefaults,
  convertObject,
  isRenderable,
  render,
  rolloutKeys,
  wellKnownKeys,
} from '@yurt-toolkit/core/kinds';
import { storedSpec, withValue } from '@yurt-toolkit/core/kubernetes';
import { type LiveObject, poolOfWorkload } from '@yurt-toolkit/core/live';
import {
  isList,
  isObject,
  mapAt,
  ownValue,
  quote,
  type Settings,
  textAt,
  UserError,
  valueAt,
} from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';

interface Sides {
  readonly cluster: string;
  readonly file: string;
}

/** Of the metadata, only the labels and annotations that the file sets: other tools add their own. */
export function sidesOfResource(live: LiveObject, written: object, settings: Settings): Sides {
  const apiVersion = textAt(written, ['apiVersion']) ?? '';
  const stored = convertObject({ ...live }, apiVersion) ?? live;
  const tagsOf = (object: object, field: string, ...always: string[]): object | undefined => {
    const keys = [...Object.keys(mapAt(written, ['metadata', field])), ...always];
    const tags = Object.entries(mapAt(object, ['metadata', field])).filter(([key]) =>
      keys.includes(key),
    );
    return tags.length > 0 ? Object.fromEntries(tags) : undefined;
  };
  const textOf = (object: object): string => {
    const entry = liveEntry(object, settings);
    const whole = entry ? applyDefaults(entry.resource, entry.target) : object;
    const metadata = {
      annotations: tagsOf(object, 'annotations', rolloutKeys.plan),
      labels: tagsOf(object, 'labels'),
      name: live.metadata.name,
    };
    const head = { apiVersion: valueAt(object, ['apiVersion']), kind: live.kind, metadata };
    return toYaml(sorted({ ...head, spec: valueAt(whole, ['spec']) }));
  };
  return { cluster: textOf(stored), file: textOf(written) };
}

/** What a pool runs, and what the file would have it run among the cluster's NodePools. */
export function sidesOfPool(state: RolloutState, written: object, pool: string): Sides {
  // A staged restart is in no file, and an apply keeps it.
  const restart = ['metadata', 'annotations', rolloutKeys.restartedAt];
  const restartedAt = valueAt(state.object, restart);
  const applied = restartedAt === undefined ? written : withValue(written, restart, restartedAt);
  const placed = withValue(applied, ['metadata', 'namespace'], state.object.metadata.namespace);
  const { resource, target } = liveEntry(placed, state.settings) ?? {};
  if (!resource || !target || !isRenderable(resource)) {
    throw new UserError('The file cannot be rendered. Repair its errors first.');
  }
  const live = state.workloads.find((workload) => poolOfWorkload(workload) === pool);
  const revision = ownValue(live?.metadata.labels, wellKnownKeys.revisionLabel);
  const { objects, problems } = render(resource, state.scope, target, { revision });
  const problem = problems.find((one) => (one.pool ?? pool) === pool);
  if (problem) {
    throw new UserError(`The file cannot be rendered for ${quote(pool)}. ${problem.message}`);
  }
  const rendered = objects.find((one) => one.pool === pool)?.object;
  // With no number in the file, the one on the cluster stays.
  const replicas = valueAt(live, ['spec', 'replicas']);
  const wanted = rendered && { ...rendered, spec: { replicas, ...rendered.spec } };
  const textOf = (workload: { kind?: string; spec?: unknown } | undefined): string =>
    workload ? toYaml(sorted({ kind: workload.kind, spec: storedSpec(workload) })) : '';
  return { cluster: textOf(live), file: textOf(wanted) };
}

function sorted(value: unknown): unknown {
  if (isList(value)) return value.map(sorted);
  if (!isObject(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sorted(value[key])]));
}
