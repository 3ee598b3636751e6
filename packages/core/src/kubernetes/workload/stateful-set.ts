import type {
  ObjectMeta,
  PersistentVolumeClaim,
  StatefulSet,
  StatefulSetSpec,
  StatefulSetUpdateStrategy,
} from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkSyntaxOfAll } from '../amounts.js';
import { checkChoiceOrEmpty, checkEnumOrEmpty, checkRange } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkFinalizerDomains, checkObjectMeta, type StringMap } from '../metadata.js';
import { checkDnsLabel, isDnsSubdomain, longestLabel } from '../names.js';
import type { PodAdditions } from '../pod/context.js';
import { checkClaimSpec, withUsableSources } from '../volumes/claims.js';

const labelKeys = [
  'controller-revision-hash',
  'statefulset.kubernetes.io/pod-name',
  'apps.kubernetes.io/pod-index',
];
/** Each pod is labelled with the name, a dash and a hash of up to ten characters. */
const longestName = longestLabel - 11;
const generatedSuffix = 'xxxxx';

export function statefulSetAdditions({ volumeClaimTemplates = [] }: StatefulSetSpec): PodAdditions {
  return {
    claims: volumeClaimTemplates.map(({ metadata }) => metadata?.name ?? ''),
    labelKeys,
    isOfStatefulSet: true,
  };
}

export function checkStatefulSet({ metadata, spec = {} }: StatefulSet, root: Field): void {
  if (root.judgesPods) checkNameFitsPods(metadata ?? {}, root.at('metadata'));
  const field = root.at('spec');
  // It becomes the subdomain of each pod.
  if (spec.serviceName && (field.judgesPods || field.has('statefulSetTemplateIsChecked'))) {
    checkDnsLabel(spec.serviceName, field.at('serviceName'));
  }
  checkEnumOrEmpty(spec.podManagementPolicy, field.at('podManagementPolicy'), 'StatefulSetSpec');
  if (spec.updateStrategy) checkUpdateStrategy(spec.updateStrategy, field.at('updateStrategy'));
  if (field.has('StatefulSetMinReadySeconds')) {
    checkRange(spec.minReadySeconds, field.at('minReadySeconds'), 0);
  }
  if (field.has('StatefulSetStartOrdinal')) {
    checkRange(spec.ordinals?.start, field.at('ordinals', 'start'), 0);
  }
  const retention = spec.persistentVolumeClaimRetentionPolicy;
  if (retention !== undefined && field.has('StatefulSetAutoDeletePVC')) {
    const policy = field.at('persistentVolumeClaimRetentionPolicy');
    for (const event of ['whenDeleted', 'whenScaled'] as const) {
      checkChoiceOrEmpty(retention[event], policy.at(event), ['Retain', 'Delete']);
    }
  }
  const names = new Set<string | undefined>();
  field.each('volumeClaimTemplates', spec.volumeClaimTemplates, (claim, item) => {
    checkClaimTemplate(claim, item, spec.selector?.matchLabels);
    const name = claim.metadata?.name;
    if (name && names.has(name)) {
      const message = `A second claim template is named ${quote(name)}, and only this one is used. Rename or remove one of them.`;
      item.at('metadata', 'name').report('overridden-entry', message);
    }
    names.add(name);
  });
}

function checkNameFitsPods({ name, generateName = '' }: ObjectMeta, metadata: Field): void {
  const field = metadata.at(name ? 'name' : 'generateName');
  const full = name || generateName + generatedSuffix;
  if (!isDnsSubdomain(full)) return;
  if (full.includes('.')) {
    const message = `The StatefulSet ${quote(full)} has a dot in its name, which the host names of its pods cannot have. Remove the dot.`;
    field.report('generated-name-invalid', message);
  } else if (full.length > longestName) {
    const message = `The StatefulSet ${quote(full)} has a name of ${full.length} characters, and its pods cannot be created with more than ${longestName}. Shorten it by ${full.length - longestName}.`;
    field.report('generated-name-invalid', message);
  }
}

function checkUpdateStrategy(
  { type, rollingUpdate }: StatefulSetUpdateStrategy,
  field: Field,
): void {
  checkEnumOrEmpty(type, field.at('type'), 'StatefulSetUpdateStrategy');
  if (type === 'OnDelete' && rollingUpdate !== undefined) {
    const message =
      'The type "OnDelete" takes no "rollingUpdate". Remove it, or use the type "RollingUpdate".';
    field.at('rollingUpdate').report('invalid-strategy', message);
  } else checkRange(rollingUpdate?.partition, field.at('rollingUpdate', 'partition'), 0);
}

function checkClaimTemplate(
  { metadata = {}, spec, status }: PersistentVolumeClaim,
  field: Field,
  selected: StringMap = {},
): void {
  if (field.has('statefulSetClaimsAreChecked')) checkClaimSpec(spec, field.at('spec'));
  else if (field.judgesPods) checkClaimSpec(spec && withUsableSources(spec), field.at('spec'));
  checkSyntaxOfAll(status?.capacity, field.at('status', 'capacity'));
  checkSyntaxOfAll(status?.allocatedResources, field.at('status', 'allocatedResources'));
  if (!field.judgesPods) return;
  checkDnsLabel(metadata.name, field.at('metadata', 'name'));
  // The controller gives each claim its own name, and the set's namespace and selected labels.
  const ownLabels = Object.entries(metadata.labels ?? {}).filter(
    ([key]) => !Object.hasOwn(selected, key),
  );
  checkObjectMeta(
    { ...metadata, labels: Object.fromEntries(ownLabels), name: undefined, namespace: undefined },
    field.at('metadata'),
  );
  checkFinalizerDomains(metadata.finalizers, field.at('metadata'));
}
