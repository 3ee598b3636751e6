import { fieldsOf, lastAppliedKey, type LiveObject, without } from '@yurt-toolkit/core/live';
import { deepEqual, isList, isObject, valueAt } from '@yurt-toolkit/core/model';
import { crdLabel } from '@yurt-toolkit/schemas/crds';
import {
  nameOfVersion,
  schemaOf,
  servedVersions,
  storageVersion,
  usesWebhook,
  versionsOf,
} from '../api/crd-spec.js';
import { type Crd, isOurs, leftoverVersions, upgradingAnnotation } from './crd.js';

const noConversion = { strategy: 'None' };

/** What a live CRD is to become: `wanted`, with what the cluster has added to it. */
export function finalCrd(wanted: Crd, live: Crd, converter = conversionSource(wanted, live)): Crd {
  const labels = { ...without(live.metadata.labels, [crdLabel]), ...wanted.metadata.labels };
  const annotations = without({ ...live.metadata.annotations, ...wanted.metadata.annotations }, [
    lastAppliedKey,
    upgradingAnnotation,
  ]);
  const conversion = valueAt(converter, ['spec', 'conversion']);
  const metadata = { name: wanted.metadata.name, labels, annotations };
  const crd = withSpec({ ...wanted, metadata }, { conversion: conversion ?? noConversion });
  return isOurs(crd) && usesWebhook(crd) ? serving(crd, versionsOf(crd).map(nameOfVersion)) : crd;
}

/** Whose conversion stays. `original` is the CRD from before an upgrade that was interrupted. */
export function conversionSource(wanted: Crd, live: Crd, original = live): Crd {
  // The webhook belongs to the controller that is being replaced.
  if (isOurs(original) !== isOurs(wanted)) return wanted;
  if (usesWebhook(live)) return live;
  const keepsVersions =
    storageVersion(original) === storageVersion(wanted) &&
    deepEqual(servedVersions(original), servedVersions(wanted));
  return keepsVersions ? original : wanted;
}

/** Lists, unserved, each version that `crd` lacks and that objects may be stored in. */
export function keepingStoredVersions(crd: Crd, live: LiveObject): Crd {
  const stored = [storageVersion(live), ...leftoverVersions(live)];
  return withVersionsOf(crd, live, stored);
}

/** `crd`, also listing those of another's versions that it lacks, unserved. */
export function withVersionsOf(crd: Crd, other: Crd, names: readonly string[]): Crd {
  const listed = versionsOf(crd).map(nameOfVersion);
  const added = versionsOf(other)
    .filter((version) => names.includes(nameOfVersion(version)))
    .filter((version) => !listed.includes(nameOfVersion(version)))
    .map((version) => ({ ...fieldsOf(version), served: false, storage: false }));
  // OpenYurt's manager injects its CA only if it knows the first version.
  return withSpec(crd, { versions: [...versionsOf(crd), ...added] });
}

export function serving(crd: Crd, names: readonly string[]): Crd {
  return withEachVersion(crd, (name) => (names.includes(name) ? { served: true } : {}));
}

export function servingOnlyStored(crd: Crd): Crd {
  return withEachVersion(crd, (name) => ({ served: name === storageVersion(crd) }));
}

export function storing(crd: Crd, stored: string): Crd {
  const switched = withEachVersion(crd, (name) => ({ storage: name === stored }));
  return serving(switched, [stored]);
}

function withEachVersion(crd: Crd, fieldsFor: (name: string) => object): Crd {
  const versions = versionsOf(crd).map((version) => ({
    ...fieldsOf(version),
    ...fieldsFor(nameOfVersion(version)),
  }));
  return withSpec(crd, { versions });
}

export function withoutConversion(crd: Crd): Crd {
  return withSpec(crd, { conversion: noConversion });
}

/** Old servers check the spec when a status is written, and a pruned spec lacks what is required. */
export function withoutRequiredSpecFields(crd: Crd): Crd {
  const copy = structuredClone(crd);
  const spec = valueAt(schemaOf(copy, storageVersion(copy)), ['properties', 'spec']);
  if (isObject(spec)) delete spec.required;
  return copy;
}

/** Whether writing `crd` would change nothing that matters. The server fills in some names. */
export function isInPlace(crd: Crd, live: LiveObject): boolean {
  const names = { ...fieldsOf(valueAt(crd, ['spec', 'names'])) };
  const liveNames = fieldsOf(valueAt(live, ['spec', 'names']));
  names.listKind ??= liveNames.listKind;
  names.singular ??= liveNames.singular;
  const essence = (of: Crd): unknown =>
    withoutEmptyLists([versionsOf(of), of.metadata.labels ?? {}, usesWebhook(of)]);
  return deepEqual(withoutEmptyLists(names), liveNames) && deepEqual(essence(crd), essence(live));
}

/** The server leaves them out of what it stores. */
function withoutEmptyLists(value: unknown): unknown {
  if (isList(value)) return value.length === 0 ? undefined : value.map(withoutEmptyLists);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, withoutEmptyLists(child)]);
  return Object.fromEntries(entries);
}

function withSpec(crd: Crd, fields: object): Crd {
  return { ...crd, spec: { ...fieldsOf(crd.spec), ...fields } };
}
