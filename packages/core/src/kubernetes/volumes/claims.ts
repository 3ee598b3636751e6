import type {
  EphemeralVolumeSource,
  PersistentVolumeClaimSpec,
  TypedObjectReference,
} from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkNotMilliBytes, checkSyntaxOfAll } from '../amounts.js';
import { checkChoice, checkEnum, checkRequired, choicesOf } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkAnnotations, checkLabels } from '../metadata.js';
import { checkDnsLabel, checkDnsSubdomain } from '../names.js';
import { parseQuantity } from '../quantity.js';
import { checkLabelSelector } from '../selectors.js';

export function checkEphemeralVolume(
  { volumeClaimTemplate }: EphemeralVolumeSource,
  volume: Field,
): void {
  const field = volume.at('volumeClaimTemplate');
  if (volumeClaimTemplate === undefined) {
    field.missing('Describe the claim to create for each pod.');
    return;
  }
  const { labels, annotations, ...others } = volumeClaimTemplate.metadata ?? {};
  checkLabels(labels, field.at('metadata', 'labels'));
  checkAnnotations(annotations, field.at('metadata', 'annotations'));
  for (const [key, value] of Object.entries(others)) {
    if (!value) continue;
    const message = `The claim of an ephemeral volume takes only labels and annotations. Remove ${quote(key)}.`;
    const extra = field.at('metadata', key);
    extra.report('invalid-metadata', message, { anchor: 'key', repair: extra.removal() });
  }
  checkClaimSpec(volumeClaimTemplate.spec, field.at('spec'));
}

export function checkClaimSpec(spec: PersistentVolumeClaimSpec | undefined, field: Field): void {
  if (spec === undefined) {
    field.missing('Give the "accessModes" and the size of the claim.');
    return;
  }
  checkAccessModes(spec.accessModes ?? [], field);
  checkSize(spec, field.at('resources'));
  checkLabelSelector(spec.selector, field.at('selector'), field.has('selectorValuesAreChecked'));
  checkEnum(spec.volumeMode, field.at('volumeMode'), 'PersistentVolumeClaimSpec');
  if (spec.storageClassName) checkDnsSubdomain(spec.storageClassName, field.at('storageClassName'));
  if (spec.volumeAttributesClassName && field.has('VolumeAttributesClass')) {
    checkDnsSubdomain(spec.volumeAttributesClassName, field.at('volumeAttributesClassName'));
  }
  checkDataSources(spec, field);
}

/** When it creates a claim, the server drops the data sources that it cannot use. */
export function withUsableSources(spec: PersistentVolumeClaimSpec): PersistentVolumeClaimSpec {
  const dataSourceRef = spec.dataSourceRef?.namespace ? undefined : spec.dataSourceRef;
  const { apiGroup = '', kind } = spec.dataSource ?? {};
  const isUsable =
    (kind === 'PersistentVolumeClaim' && apiGroup === '') ||
    (kind === 'VolumeSnapshot' && apiGroup === 'snapshot.storage.k8s.io');
  return {
    ...spec,
    dataSourceRef,
    dataSource: isUsable || dataSourceRef ? spec.dataSource : undefined,
  };
}

function checkAccessModes(modes: readonly string[], field: Field): void {
  if (modes.length === 0) field.at('accessModes').missing('List one, such as "ReadWriteOnce".');
  const choices = choicesOf('PersistentVolumeClaimSpec', 'accessModes').filter(
    (mode) => mode !== 'ReadWriteOncePod' || field.has('readWriteOncePod'),
  );
  field.each('accessModes', modes, (mode, item) => checkChoice(mode, item, choices));
  const known = new Set(modes.filter((mode) => choices.includes(mode)));
  if (known.size > 1 && known.has('ReadWriteOncePod')) {
    const message =
      '"ReadWriteOncePod" excludes every other access mode. Keep it alone, or remove it.';
    field.at('accessModes').report('invalid-claim', message);
  }
}

function checkSize({ resources }: PersistentVolumeClaimSpec, field: Field): void {
  checkSyntaxOfAll(resources?.limits, field.at('limits'));
  checkSyntaxOfAll(resources?.requests, field.at('requests'));
  const size = resources?.requests?.storage;
  const storage = field.at('requests', 'storage');
  if (size === undefined) {
    storage.missing('Give the size under "resources.requests", as in "storage: 1Gi".');
  } else if ((parseQuantity(size)?.nanos ?? 1n) <= 0n) {
    const message = `A claim cannot have the size ${quote(size)}. Ask for more than 0.`;
    storage.report('out-of-range', message);
  } else checkNotMilliBytes(size, storage);
}

function checkDataSources(
  { dataSource, dataSourceRef }: PersistentVolumeClaimSpec,
  field: Field,
): void {
  if (dataSource) checkDataSource(dataSource, field.at('dataSource'));
  if (dataSourceRef === undefined || !field.has('AnyVolumeDataSource')) return;
  checkDataSource(dataSourceRef, field.at('dataSourceRef'));
  if (dataSourceRef.namespace) {
    checkDnsLabel(dataSourceRef.namespace, field.at('dataSourceRef', 'namespace'));
  }
  if (dataSource === undefined) return;
  const fields = ['apiGroup', 'kind', 'name'] as const;
  if (dataSourceRef.namespace || fields.some((key) => dataSource[key] !== dataSourceRef[key])) {
    const message = '"dataSource" and "dataSourceRef" name different objects. Keep one of them.';
    field.at('dataSource').report('invalid-claim', message);
  }
}

function checkDataSource(source: TypedObjectReference, field: Field): void {
  checkRequired(source, field, ['kind', 'name']);
  if (source.apiGroup) {
    if (field.has('dataSourceGroupIsChecked')) {
      checkDnsSubdomain(source.apiGroup, field.at('apiGroup'));
    }
  } else if (source.kind && source.kind !== 'PersistentVolumeClaim') {
    const example = source.kind === 'VolumeSnapshot' ? ': "snapshot.storage.k8s.io"' : '';
    const message = `Without "apiGroup", the source must be a PersistentVolumeClaim. Add the group of ${quote(source.kind)}${example}.`;
    field.at('kind').report('invalid-claim', message);
  }
}
