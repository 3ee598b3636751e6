import {
  kubernetesLibraryOf,
  kubernetesShape,
  type PodTemplateSpec,
  type YurtStaticSetV1alpha1,
} from '@yurt-toolkit/schemas';
import { checkLonePod, checkStaticPod, Field } from '../../kubernetes/index.js';
import { formatPath, quote, type Report } from '../../model/index.js';
import { dropUnknownFields } from '../../schema/index.js';
import { isError } from '../catalogue.js';
import { specOf } from '../shared/checks.js';
import { namespaceOf } from '../shared/lookup.js';
import { checkStartupProbes } from '../shared/pod-defaults.js';
import { foundOnlyByWebhook, type Rule } from '../shared/rule.js';

type StaticSet = YurtStaticSetV1alpha1;

const templatePath = ['spec', 'template'];

const checkPodIdentity: Rule<StaticSet> = (set, context) => {
  const own = { name: set.metadata.name, namespace: namespaceOf(set) };
  for (const field of ['name', 'namespace'] as const) {
    const written = set.spec?.template?.metadata?.[field];
    if (!written || written === own[field]) continue;
    const message = `The pod takes the set's own ${field}, so a static pod with the ${field} ${quote(written)} is never found. Give the set that ${field}, or remove it here.`;
    specOf(context).at('template', 'metadata', field).report('overwritten-field', message);
  }
};

const checkPod: Rule<StaticSet> = (set, context) => {
  const { target, report } = context;
  const template = podOf(set);
  if (template === undefined) {
    specOf(context).at('template').missing('Describe the static pod there.');
    return;
  }
  const reported = new Set<string>();
  const noting: Report = (finding) => {
    reported.add(formatPath(finding.path));
    report(finding);
  };
  checkStaticPod(template, Field.of(templatePath, noting, { kubernetes: target.kubernetes }));
  checkPodAsWebhook(set, {
    ...context,
    report: (finding) => {
      if (!isError(finding) || reported.has(formatPath(finding.path))) return;
      report(foundOnlyByWebhook(finding, target));
    },
  });
  checkStartupProbes(template.spec, specOf(context).at('template', 'spec'));
};

/** The webhook validates with its own Kubernetes library, and none of a server's leniencies. */
export const checkPodAsWebhook: Rule<StaticSet> = (set, { target, report }) => {
  if (target.openyurt === 'embedded') return;
  const kubernetes = kubernetesLibraryOf(target.openyurt);
  const shape = kubernetesShape('PodTemplateSpec');
  const decoded = dropUnknownFields(podOf(set) ?? {}, shape, { ...target, kubernetes });
  const options = { kubernetes, webhook: true };
  checkLonePod(decoded as PodTemplateSpec, Field.of(templatePath, report, options));
};

/** The template without the name and namespace, which are overwritten before anything reads them. */
function podOf({ spec }: StaticSet): PodTemplateSpec | undefined {
  const template = spec?.template;
  if (template?.metadata === undefined) return template;
  return { ...template, metadata: { ...template.metadata, name: undefined, namespace: undefined } };
}

export const staticPodRules = [checkPodIdentity, checkPod];
