import { checkObject } from '@yurt-toolkit/core/engine';
import { createScope, render } from '@yurt-toolkit/core/kinds';
import { defaultSettings, type Finding } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import type { Loose, Template } from './seeds.js';

const scope = createScope([]);

function setOf({ kind, ...template }: Template): Loose {
  const field = kind === 'Deployment' ? 'deploymentTemplate' : 'statefulSetTemplate';
  return {
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'YurtAppSet',
    metadata: { name: 'web', namespace: 'default' },
    spec: { pools: ['edge'], workload: { workloadTemplate: { [field]: template } } },
  };
}

/** The errors that `validate` finds in a YurtAppSet with this template, and what it renders. */
export function judge(
  template: Template,
  target: Target,
  stored?: Template,
): { errors: Finding[]; workload: Loose } {
  const set = setOf(template);
  const previous = stored && (() => setOf(stored));
  const { findings } = checkObject(set, { ...defaultSettings, ...target }, { scope, previous });
  // Where nothing can be rendered, the server is shown the template as it stands.
  const workload = render(set, scope, target).objects[0]?.object ?? {
    ...template,
    apiVersion: 'apps/v1',
    metadata: { name: 'web' },
  };
  const errors = findings.filter(({ severity }) => severity === 'error');
  // The pool's label would make an empty selector valid, and claim the pods of every other set.
  const selector = template.spec?.selector;
  if (selector?.matchExpressions?.length || Object.keys(selector?.matchLabels ?? {}).length > 0) {
    return { errors, workload };
  }
  return { errors, workload: { ...workload, spec: { ...workload.spec, selector } } };
}
