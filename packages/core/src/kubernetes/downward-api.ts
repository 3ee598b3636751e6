import type { ObjectFieldSelector, ResourceFieldSelector } from '@yurt-toolkit/schemas';
import { quote, suggest } from '../model/index.js';
import { checkQuantitySyntax } from './amounts.js';
import { alternatives, checkChoiceOrEmpty, checkRequiredChoice } from './fields.js';
import { isQualifiedName, qualifiedNameFault } from './names.js';
import { canonicalQuantity } from './quantity.js';
import type { Site } from './site.js';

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
const byteDivisors = [
  '1',
  '1k',
  '1M',
  '1G',
  '1T',
  '1P',
  '1E',
  '1Ki',
  '1Mi',
  '1Gi',
  '1Ti',
  '1Pi',
  '1Ei',
];

export function checkFieldRef(selector: ObjectFieldSelector, site: Site, consumer: Consumer): void {
  checkChoiceOrEmpty(selector.apiVersion, site.at('apiVersion'), ['v1']);
  checkFieldPath(selector.fieldPath, site.at('fieldPath'), consumer);
}

function checkFieldPath(fieldPath: string | undefined, site: Site, consumer: Consumer): void {
  if (!fieldPath) {
    site.missing('Name a field of the pod, such as "metadata.name".');
    return;
  }
  const allowed = fieldPaths[consumer].filter(
    (path) => path !== 'status.hostIPs' || site.has('hostIpsInDownwardApi'),
  );
  // "spec.host" is the name that the node had before Kubernetes 1.0.
  if (allowed.includes(fieldPath === 'spec.host' ? 'spec.nodeName' : fieldPath)) return;

  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(fieldPath) ?? [];
  if (map === undefined) {
    reportUnavailable(fieldPath, site, consumer, allowed);
    return;
  }
  const compared = map === 'annotations' ? key.toLowerCase() : key;
  if (!isQualifiedName(compared)) {
    site.report('invalid-field-reference', `The key ${quote(key)} ${qualifiedNameFault(compared)}`);
  }
}

function reportUnavailable(
  fieldPath: string,
  site: Site,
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
    const choices = alternatives([
      ...allowed,
      "metadata.labels['key']",
      "metadata.annotations['key']",
    ]);
    site.report('invalid-field-reference', `${cause} Use ${choices}.`);
  } else {
    const isCertain = likely.certain && fieldPath !== 'status.hostIPs';
    const details = isCertain ? { repair: site.changeTo(likely.word) } : {};
    site.report('invalid-field-reference', `${cause} Did you mean ${quote(likely.word)}?`, details);
  }
}

export function checkResourceFieldRef(
  { containerName, resource = '', divisor }: ResourceFieldSelector,
  site: Site,
  consumer: Consumer,
): void {
  if (consumer === 'volume' && !containerName) {
    site.at('containerName').missing('Name the container whose resources the file shows.');
  }
  const isHugePages = /^(limits|requests)\.hugepages-/.test(resource);
  const isKnown =
    (isHugePages && site.has('hugePagesInDownwardApi')) ||
    checkRequiredChoice(resource, site.at('resource'), resources);
  const divisors = resource.endsWith('.cpu') ? cpuDivisors : byteDivisors;
  const nanos = checkQuantitySyntax(divisor, site.at('divisor'));
  if (!isKnown || !nanos || divisor === undefined) return;
  // The server compares spellings, and keeps the sign of an amount that is otherwise canonical.
  if (!divisors.includes(canonicalQuantity(divisor)) || /^\+1\D*$/.test(String(divisor))) {
    const message = `${quote(divisor)} is not a divisor for ${quote(resource)}. Use ${alternatives(divisors)}.`;
    site.at('divisor').report('invalid-field-reference', message);
  }
}
