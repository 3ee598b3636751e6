import type { PodTemplateSpec, YurtStaticSetV1alpha1 } from '@yurt-toolkit/schemas';
import { validateStaticPod } from '../../kubernetes/index.js';
import { quote } from '../../model/index.js';
import type { Rule } from '../rule.js';
import { specOf } from './shared.js';

type StaticSet = YurtStaticSetV1alpha1;

const templatePath = ['spec', 'template'];

export const checkPodIdentity: Rule<StaticSet> = ({ metadata, spec }, context) => {
  const own = { name: metadata.name, namespace: metadata.namespace || 'default' };
  for (const field of ['name', 'namespace'] as const) {
    const written = spec?.template?.metadata?.[field];
    if (!written || written === own[field]) continue;
    specOf(context)
      .at('template', 'metadata')
      .at(field)
      .report(
        'overwritten-field',
        `The pod takes the set's own ${field}, so a static pod with the ${field} ${quote(written)} is never found. Give the set that ${field}, or remove it here.`,
      );
  }
};

export const checkStaticPod: Rule<StaticSet> = (set, context) => {
  const template = podOf(set);
  if (template === undefined) {
    specOf(context).at('template').missing('Describe the static pod there.');
    return;
  }
  const { kubernetes } = context.target;
  validateStaticPod(template, templatePath, { kubernetes }, context.report);
};

export const checkAdmittedPod: Rule<StaticSet> = checkStaticPod;

/** The template without the name and namespace, which are overwritten before anything reads them. */
function podOf({ spec }: StaticSet): PodTemplateSpec | undefined {
  const template = spec?.template;
  if (template?.metadata === undefined) return template;
  return { ...template, metadata: { ...template.metadata, name: undefined, namespace: undefined } };
}
