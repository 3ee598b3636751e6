import type {
  EphemeralVolumeSource,
  PersistentVolumeClaimSpec,
  TypedObjectReference,
} from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkNotMilliBytes, checkSyntaxOfAll } from '../amounts.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRequired } from '../fields.js';
import { checkAnnotations, checkLabels } from '../metadata.js';
import { checkDnsLabel, checkDnsSubdomain } from '../names.js';
import { parseQuantity } from '../quantity.js';
import { checkLabelSelector } from '../selectors.js';
import type { Site } from '../site.js';

export function checkEphemeralVolume(
  { volumeClaimTemplate }: EphemeralVolumeSource,
  volume: Site,
): void {
  const site = volume.at('volumeClaimTemplate');
  if (volumeClaimTemplate === undefined) {
    site.missing('Describe the claim to create for each pod.');
    return;
  }
  const { labels, annotations, ...others } = volumeClaimTemplate.metadata ?? {};
  checkLabels(labels, site.at('metadata', 'labels'));
  checkAnnotations(annotations, site.at('metadata', 'annotations'));
  for (const [field, value] of Object.entries(others)) {
    if (!value) continue;
    const message = `The claim of an ephemeral volume takes only labels and annotations. Remove ${quote(field)}.`;
    const extra = site.at('metadata', field);
    extra.report('invalid-metadata', message, { anchor: 'key', repair: extra.removal() });
  }
  checkClaimSpec(volumeClaimTemplate.spec, site.at('spec'));
}

export function checkClaimSpec(spec: PersistentVolumeClaimSpec | undefined, site: Site): void {
  if (spec === undefined) {
    site.missing('Give the "accessModes" and the size of the claim.');
    return;
  }
  checkAccessModes(spec.accessModes ?? [], site);
  checkSize(spec, site.at('resources'));
  checkLabelSelector(spec.selector, site.at('selector'), site.has('selectorValuesAreChecked'));
  checkChoice(
    spec.volumeMode,
    site.at('volumeMode'),
    choicesOf('PersistentVolumeClaimSpec', 'volumeMode'),
  );
  if (spec.storageClassName) checkDnsSubdomain(spec.storageClassName, site.at('storageClassName'));
  if (spec.volumeAttributesClassName && site.has('VolumeAttributesClass')) {
    checkDnsSubdomain(spec.volumeAttributesClassName, site.at('volumeAttributesClassName'));
  }
  checkDataSources(spec, site);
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

function checkAccessModes(modes: readonly string[], site: Site): void {
  if (modes.length === 0) site.at('accessModes').missing('List one, such as "ReadWriteOnce".');
  const choices = choicesOf('PersistentVolumeClaimSpec', 'accessModes').filter(
    (mode) => mode !== 'ReadWriteOncePod' || site.has('readWriteOncePod'),
  );
  site.each('accessModes', modes, (mode, item) => checkChoice(mode, item, choices));
  const known = new Set(modes.filter((mode) => choices.includes(mode)));
  if (known.size > 1 && known.has('ReadWriteOncePod')) {
    const message =
      '"ReadWriteOncePod" excludes every other access mode. Keep it alone, or remove it.';
    site.at('accessModes').report('invalid-claim', message);
  }
}

function checkSize({ resources }: PersistentVolumeClaimSpec, site: Site): void {
  checkSyntaxOfAll(resources?.limits, site.at('limits'));
  checkSyntaxOfAll(resources?.requests, site.at('requests'));
  const size = resources?.requests?.storage;
  const storage = site.at('requests', 'storage');
  if (size === undefined) {
    storage.missing('Give the size under "resources.requests", as in "storage: 1Gi".');
  } else if ((parseQuantity(size)?.nanos ?? 1n) <= 0n) {
    storage.report(
      'out-of-range',
      `A claim cannot have the size ${quote(size)}. Ask for more than 0.`,
    );
  } else checkNotMilliBytes(size, storage);
}

function checkDataSources(
  { dataSource, dataSourceRef }: PersistentVolumeClaimSpec,
  site: Site,
): void {
  if (dataSource) checkDataSource(dataSource, site.at('dataSource'));
  if (dataSourceRef === undefined || !site.has('AnyVolumeDataSource')) return;
  checkDataSource(dataSourceRef, site.at('dataSourceRef'));
  if (dataSourceRef.namespace) {
    checkDnsLabel(dataSourceRef.namespace, site.at('dataSourceRef', 'namespace'));
  }
  if (dataSource === undefined) return;
  const fields = ['apiGroup', 'kind', 'name'] as const;
  if (
    dataSourceRef.namespace ||
    fields.some((field) => dataSource[field] !== dataSourceRef[field])
  ) {
    const message = '"dataSource" and "dataSourceRef" name different objects. Keep one of them.';
    site.at('dataSource').report('invalid-claim', message);
  }
}

function checkDataSource(source: TypedObjectReference, site: Site): void {
  checkRequired(source, site, ['kind', 'name']);
  if (source.apiGroup) {
    if (site.has('dataSourceGroupIsChecked')) {
      checkDnsSubdomain(source.apiGroup, site.at('apiGroup'));
    }
  } else if (source.kind && source.kind !== 'PersistentVolumeClaim') {
    const example = source.kind === 'VolumeSnapshot' ? ': "snapshot.storage.k8s.io"' : '';
    const message = `Without "apiGroup", the source must be a PersistentVolumeClaim. Add the group of ${quote(source.kind)}${example}.`;
    site.at('kind').report('invalid-claim', message);
  }
}
