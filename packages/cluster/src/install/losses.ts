import { convertObject, legacyOf, upstreamLosses } from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { defaultSettings, formatPath, titleOf } from '@yurt-toolkit/core/model';
import { findDefinition, type Resource, type Target } from '@yurt-toolkit/schemas';
import { resourceOf, schemaOf, storageVersion } from '../api/crd-spec.js';
import { prunedFields } from '../api/pruning.js';
import { liveEntry } from '../facts/facts.js';
import { type Crd, isOurs } from './crd.js';

/** An object in another version. A kind that the core does not know is only relabelled. */
export function inVersion(object: LiveObject, apiVersion: string): LiveObject {
  return { ...object, ...convertObject(object, apiVersion), apiVersion };
}

/** What each object would lose if we converted it and stored it under `crd`, one line for each. */
export function lossesUnder(crd: Crd, objects: readonly LiveObject[]): string[] {
  const { apiVersion } = resourceOf(crd);
  const schema = schemaOf(crd, storageVersion(crd));
  return describeLosses(objects, (object) => {
    const converted = inVersion(object, apiVersion);
    return prunedFields(converted, schema)
      .map((path) => formatPath(path))
      .flatMap((path) => (path === 'spec.legacy' ? legacyLosses(converted, crd) : [path]));
  });
}

/** The same if the CRD's webhook converts them. Ours loses nothing. */
export function lossesInWebhook(crd: Crd, objects: readonly LiveObject[]): string[] {
  const { apiVersion } = resourceOf(crd);
  const converted = isOurs(crd) ? [] : objects.filter((each) => each.apiVersion !== apiVersion);
  return describeLosses(converted, (object) => droppedByUpstream(resourceIn(object), crd));
}

/** Much of `spec.legacy` is also in the pools and tweaks that were derived from it. */
function legacyLosses(set: LiveObject, crd: Crd): string[] {
  const resource = resourceIn(set);
  if (resource?.kind !== 'YurtAppSet' || resource.apiVersion !== 'apps.openyurt.io/v1beta1') {
    return ['spec.legacy'];
  }
  const legacy = legacyOf(resource);
  return legacy.state === 'current' ? droppedByUpstream(legacy.set, crd) : [];
}

function droppedByUpstream(resource: Resource | undefined, crd: Crd): string[] {
  const { apiVersion, kind } = resourceOf(crd);
  const openyurt = findDefinition(apiVersion, kind)?.stored.at(-1);
  if (resource === undefined || openyurt === undefined) return [];
  const target: Target = { openyurt, kubernetes: defaultSettings.kubernetes };
  return upstreamLosses(resource, target).map(({ lost }) => lost);
}

function resourceIn(object: LiveObject): Resource | undefined {
  const settings = { ...defaultSettings, openyurt: 'embedded' } as const;
  return liveEntry({ ...object, status: undefined }, settings)?.resource;
}

function describeLosses(
  objects: readonly LiveObject[],
  lossesOf: (object: LiveObject) => string[],
): string[] {
  return objects.flatMap((object) => {
    const [first, ...others] = lossesOf(object);
    const more = others.length > 0 ? `, and ${others.length} more` : '';
    return first === undefined ? [] : [`${titleOf(object)} would lose ${first}${more}.`];
  });
}
