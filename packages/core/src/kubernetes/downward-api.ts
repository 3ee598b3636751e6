import type { EnvVarSource, ResourceFieldSelector } from '@yurt-toolkit/schemas';
import { quote, suggest } from '../model/index.js';
import { checkQuantitySyntax } from './amounts.js';
import { alternatives, checkChoiceOrEmpty, checkRequiredChoice } from './field-checks.js';
import type { Field } from './field.js';
import { isQualifiedName, qualifiedNameFault } from './names.js';
import { encodedQuantity } from './quantity.js';

type Consumer = 'variable' | 'volume';

const identity = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const fieldPaths: Record<Consumer, readonly string[]> = {
  variable: [
    ...identity,
    'spec.nodeName',
    'spec.serviceAccountName',
    'status.hostIP',
    'status.hostIPs',
    'status.podIP',
    'status.podIPs',
  ],
  volume: [...identity, 'metadata.labels', 'metadata.annotations'],
};
const resources = ['limits', 'requests'].flatMap((side) =>
  ['cpu', 'memory', 'ephemeral-storage'].map((name) => `${side}.${name}`),
);
const cpuDivisors = ['1m', '1'];
const byteUnits = ['', 'k', 'M', 'G', 'T', 'P', 'E', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const byteDivisors = byteUnits.map((unit) => `1${unit}`);

/** Checks what a variable or a volume's file takes from its own pod. */
export function checkDownwardApi(
  source: Pick<EnvVarSource, 'fieldRef' | 'resourceFieldRef'>,
  field: Field,
  consumer: Consumer,
): void {
  const { fieldRef, resourceFieldRef: resource } = source;
  if (fieldRef) {
    checkChoiceOrEmpty(fieldRef.apiVersion, field.at('fieldRef', 'apiVersion'), ['v1']);
    checkFieldPath(fieldRef.fieldPath, field.at('fieldRef', 'fieldPath'), consumer);
  }
  if (resource) checkResourceFieldRef(resource, field.at('resourceFieldRef'), consumer);
}

function checkFieldPath(fieldPath: string | undefined, field: Field, consumer: Consumer): void {
  if (!fieldPath) {
    field.missing('Name a field of the pod, such as "metadata.name".');
    return;
  }
  const allowed = field.has('hostIpsInDownwardApi')
    ? fieldPaths[consumer]
    : fieldPaths[consumer].filter((path) => path !== 'status.hostIPs');
  // "spec.host" is the name that the node had before Kubernetes 1.0.
  if (allowed.includes(fieldPath === 'spec.host' ? 'spec.nodeName' : fieldPath)) return;

  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(fieldPath) ?? [];
  if (map === undefined) {
    reportUnavailable(fieldPath, field, consumer, allowed);
    return;
  }
  const compared = map === 'annotations' ? key.toLowerCase() : key;
  if (!isQualifiedName(compared)) {
    const message = `The key ${quote(key)} ${qualifiedNameFault(compared)}`;
    field.report('invalid-field-reference', message);
  }
}

function reportUnavailable(
  fieldPath: string,
  field: Field,
  consumer: Consumer,
  allowed: readonly string[],
): void {
  const cause = `A ${consumer} cannot take its value from ${quote(fieldPath)}.`;
  const [, map, key] =
    /^metadata\.(labels|annotations)[.[]"?([\w./-]+)"?\]?$/.exec(fieldPath) ?? [];
  const likely = map
    ? { word: `metadata.${map}['${key ?? ''}']`, certain: true }
    : suggest(fieldPath, allowed);
  if (likely === undefined) {
    const choices = [...allowed, "metadata.labels['key']", "metadata.annotations['key']"];
    field.report('invalid-field-reference', `${cause} Use ${alternatives(choices)}.`);
  } else {
    const isCertain = likely.certain && fieldPath !== 'status.hostIPs';
    const details = isCertain ? { repair: field.changeTo(likely.word) } : {};
    const message = `${cause} Did you mean ${quote(likely.word)}?`;
    field.report('invalid-field-reference', message, details);
  }
}

function checkResourceFieldRef(
  { containerName, resource = '', divisor }: ResourceFieldSelector,
  field: Field,
  consumer: Consumer,
): void {
  if (consumer === 'volume' && !containerName) {
    field.at('containerName').missing('Name the container whose resources the file shows.');
  }
  const isHugePages = /^(limits|requests)\.hugepages-/.test(resource);
  const isKnown =
    (isHugePages && field.has('hugePagesInDownwardApi')) ||
    checkRequiredChoice(resource, field.at('resource'), resources);
  const divisors = resource.endsWith('.cpu') ? cpuDivisors : byteDivisors;
  const nanos = checkQuantitySyntax(divisor, field.at('divisor'));
  if (!isKnown || !nanos || divisor === undefined) return;
  // The server compares spellings, and not amounts.
  if (!divisors.includes(encodedQuantity(divisor))) {
    const message = `${quote(divisor)} is not a divisor for ${quote(resource)}. Use ${alternatives(divisors)}.`;
    field.at('divisor').report('invalid-field-reference', message);
  }
}
