import {
  kubernetesLibraryOf,
  kubernetesShape,
  type PodTemplateSpec,
  type Target,
  type YurtStaticSetV1alpha1,
} from '@yurt-toolkit/schemas';
import { checkLonePod, checkStaticPod, Field } from '../../kubernetes/index.js';
import { formatPath, quote, type Report } from '../../model/index.js';
import { dropUnknownFields, unknownFieldPaths } from '../../schema/index.js';
import { isError } from '../catalogue.js';
import { specOf } from '../shared/checks.js';
import { namespaceOf } from '../shared/lookup.js';
import { checkStartupProbes } from '../shared/pod-defaults.js';
import { droppedField, olderLibraryOf } from '../shared/render/older-library.js';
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
  const options = { kubernetes: target.kubernetes };
  checkStaticPod(asDecoded(template, target), Field.of(templatePath, noting, options));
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
  const options = { kubernetes, webhook: true };
  checkLonePod(asDecoded(podOf(set) ?? {}, target), Field.of(templatePath, report, options));
};

/** Without the fields that the manager does not know, which reach no node. */
function asDecoded(template: PodTemplateSpec, target: Target): PodTemplateSpec {
  const library = olderLibraryOf(target);
  const shape = kubernetesShape('PodTemplateSpec');
  return library ? (dropUnknownFields(template, shape, library) as PodTemplateSpec) : template;
}

/** The template without the name and namespace, which are overwritten before anything reads them. */
function podOf({ spec }: StaticSet): PodTemplateSpec | undefined {
  const template = spec?.template;
  if (template?.metadata === undefined) return template;
  return { ...template, metadata: { ...template.metadata, name: undefined, namespace: undefined } };
}

const checkDroppedFields: Rule<StaticSet> = (set, { target, report }) => {
  const library = olderLibraryOf(target);
  if (library === undefined) return;
  const shape = kubernetesShape('PodTemplateSpec');
  // A field that the server lacks too has a finding of its own.
  const known = dropUnknownFields(podOf(set), shape, target);
  for (const path of unknownFieldPaths(known, shape, library)) {
    report(droppedField([...templatePath, ...path], library));
  }
};

export const staticPodRules = [checkPodIdentity, checkPod, checkDroppedFields];
