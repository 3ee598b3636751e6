import type { PodTemplateSpec } from '@yurt-toolkit/schemas';
import { type RenderedObject, wellKnownKeys, type Workload } from '../../kinds/index.js';
import { digestOf } from '../../kinds/shared/conversion/digest.js';
import { storedSpec, withValue } from '../../kubernetes/index.js';
import { isObject, valueAt } from '../../model/index.js';
import type { LiveObject } from '../object.js';
import { restartedAtKey } from '../ownership.js';

const templatePath = ['spec', 'template'];
export const revisionPath = ['metadata', 'labels', wellKnownKeys.revisionLabel];
const kubectlRestartPath = ['metadata', 'annotations', restartedAtKey];

const digests = new WeakMap<RenderedObject, string>();

/** Equal for two workloads whose pods are the same, as `changeOf` judges that. */
export function templateDigest(workload: Workload | LiveObject): string {
  const spec = storedSpec({ kind: workload.kind, spec: { template: podTemplateOf(workload) } });
  return digestOf([workload.kind, valueAt(spec, ['template'])]);
}

export function digestOfRender(rendered: RenderedObject): string {
  const digest = digests.get(rendered) ?? templateDigest(rendered.object);
  digests.set(rendered, digest);
  return digest;
}

/** Without the revision label, which alone restarts nothing. */
export function podTemplateOf(workload: Workload | LiveObject): PodTemplateSpec {
  const template = valueAt(workload, templatePath);
  return withValue(isObject(template) ? template : {}, revisionPath, undefined);
}

/** What a workload runs, less what `kubectl rollout restart` must stay free to change. */
export function liveTemplateOf(workload: LiveObject): PodTemplateSpec {
  const template = podTemplateOf(workload);
  const isRestarted = valueAt(template, kubectlRestartPath) !== undefined;
  return isRestarted ? withValue(template, kubectlRestartPath, undefined) : template;
}
