import {
  type FieldSet,
  listAt,
  type LiveObject,
  type ManagedFieldsEntry,
  textAt,
  unite,
} from '@yurt-toolkit/cluster';
import { type RenderedObject, wellKnownKeys, type Workload } from '@yurt-toolkit/core/kinds';
import { withValue } from '@yurt-toolkit/core/kubernetes';
import { type Path, valueAt } from '@yurt-toolkit/core/model';
import { kubernetesShape } from '@yurt-toolkit/schemas';
import { fieldManager, referencesWith } from '../shared/index.js';
import { mergeFields } from './merge.js';

const { poolLabel, revisionLabel } = wellKnownKeys;
const podMetadata = ['spec', 'template', 'metadata'];
const podRevisionPath = [...podMetadata, 'labels', revisionLabel];
const selectedPoolPath = ['spec', 'selector', 'matchLabels', poolLabel];
const containersPath = ['spec', 'template', 'spec', 'containers'];

const ourManagers = [fieldManager, 'yurt-manager', 'yurt-app-manager'];

/** Kept unless the resource sets them, even if they are on record as ours. */
const othersBusiness: readonly Path[] = [
  ['spec', 'replicas'],
  [...podMetadata, 'annotations', 'kubectl.kubernetes.io/restartedAt'],
  ['metadata', 'annotations', 'deployment.kubernetes.io/revision'],
];

/** The pool's render, as the workload that already runs there can take it. */
export function fittedTo(live: LiveObject, rendered: Workload): Workload {
  // OpenYurt 1.4 left the pool out of a YurtAppDaemon's selectors, which cannot change.
  const fitted = [['metadata', 'name'], selectedPoolPath].reduce(
    (workload, path) => withValue(workload, path, valueAt(live, path)),
    rendered,
  );
  return othersBusiness.reduce((workload, path) => {
    const value = valueAt(workload, path) ?? valueAt(live, path);
    return value === undefined ? workload : withValue(workload, path, value);
  }, fitted);
}

/**
 * What is to replace a live workload. `share` keeps what other managers added to its spec.
 * The fields of whoever made the workload become ours, so that they go when the template drops them.
 */
export function successorOf(
  live: LiveObject,
  desired: Workload,
  owner: LiveObject,
  spec: 'share' | 'replace',
): LiveObject {
  const { managedFields: entries = [] } = live.metadata;
  const ours = ourFields(live);
  const { labels, annotations } = desired.metadata ?? {};
  const metadata = mergeFields(
    { labels: live.metadata.labels, annotations: live.metadata.annotations },
    { labels, annotations },
    ours?.['f:metadata'],
    kubernetesShape('ObjectMeta'),
  );
  const [first] = entries.filter(isOurs);
  const managedFields = first && [
    { ...first, manager: fieldManager, operation: 'Update', fieldsV1: ours },
    ...entries.filter((entry) => !isOurs(entry)),
  ];
  const isShared = spec === 'share' && ours !== undefined;
  const shape = kubernetesShape(live.kind === 'StatefulSet' ? 'StatefulSet' : 'Deployment');
  return {
    ...live,
    metadata: {
      ...live.metadata,
      ...metadata,
      ownerReferences: referencesWith(live, owner),
      managedFields,
    },
    spec: isShared
      ? mergeFields({ spec: live.spec }, { spec: desired.spec }, ours, shape).spec
      : desired.spec,
  };
}

/** `next` without those changes to its pods that alone are no reason to restart them. */
export function sparingPods(
  next: LiveObject,
  live: LiveObject,
  rendered: RenderedObject,
  owner: LiveObject,
): LiveObject {
  const isSelectedByPool = valueAt(live, selectedPoolPath) !== undefined;
  const spared = [
    podRevisionPath,
    ...(isSelectedByPool ? [] : [[...podMetadata, 'labels', poolLabel]]),
  ];
  const sparing = spared.reduce(
    (object, path) => withValue(object, path, valueAt(live, path)),
    next,
  );
  const isSameRevision = textAt(live, podRevisionPath) === textAt(next, podRevisionPath);
  if (!isSameRevision) return sparing;

  // Where no webhook ran, OpenYurt's controller made this revision's pods without its `Always`.
  return containersWithDefaultPolicy(rendered, owner)
    .filter((name) => valueAt(ourFields(live), ownedPolicyPath(name)) !== undefined)
    .reduce(
      (object, name) =>
        withValue(object, policyPath(next, name), valueAt(live, policyPath(live, name))),
      sparing,
    );
}

/** The containers whose pull policy comes from OpenYurt's default, and not from the author. */
function containersWithDefaultPolicy(
  { object, originOf }: RenderedObject,
  owner: LiveObject,
): string[] {
  return (object.spec?.template?.spec?.containers ?? []).flatMap(
    ({ name = '', imagePullPolicy }) => {
      const { source, path } = originOf(policyPath(object, name));
      const isWritten = source !== 'resource' || valueAt(owner, path) !== undefined;
      return imagePullPolicy === undefined || isWritten ? [] : [name];
    },
  );
}

function policyPath(workload: unknown, name: string): Path {
  const index = listAt(workload, containersPath).findIndex(
    (each) => textAt(each, ['name']) === name,
  );
  return [...containersPath, index, 'imagePullPolicy'];
}

function ownedPolicyPath(name: string): Path {
  const containers = containersPath.map((key) => `f:${key}`);
  return [...containers, `k:${JSON.stringify({ name })}`, 'f:imagePullPolicy'];
}

/** Undefined if the server has kept no record. */
function ourFields({ metadata }: LiveObject): FieldSet | undefined {
  const sets = (metadata.managedFields ?? []).filter(isOurs).map(({ fieldsV1 = {} }) => fieldsV1);
  return sets.length > 0 ? sets.reduce(unite) : undefined;
}

/** Only a workload's maker can have set its selector, whatever name it ran under. */
function isOurs({ manager = '', subresource, fieldsV1 }: ManagedFieldsEntry): boolean {
  if (subresource) return false;
  return ourManagers.includes(manager) || fieldsV1?.['f:spec']?.['f:selector'] !== undefined;
}
