import { hasTrait, type KindDefinition, type Resource } from '@yurt-toolkit/schemas';
import { annotationOf, editMap, type Fields, withAnnotation } from '../convert/fields.js';
import { conversionAnnotation, convertObject, upstreamLosses } from '../convert/index.js';
import { applyDefaults } from '../defaults/index.js';
import {
  deepEqual,
  formatPath,
  hostNetworkKey,
  isObject,
  type Path,
  valueAt,
} from '../model/index.js';
import { nameOf } from '../rules/wording.js';
import { dropUnknownFields } from '../structure/index.js';
import { type Draft, inPlaceOf, type Job, refusal, refused, type Remark } from './draft.js';
import { differingPaths, isEmpty } from './values.js';

const extraComponents = ['AdditionalDeployments', 'AdditionalServices'];

/** A NodePool, Gateway or PlatformAdmin in the version that the target runs. */
export function inVersion(job: Job, wanted: KindDefinition): Draft {
  const { written, resource, to } = job;
  const converted = plainly(written, wanted.apiVersion);
  const value = dropUnknownFields(converted, wanted.shape, to) as Fields;
  const remarks = lostPaths(job, value).map((path) =>
    refusal(
      path,
      `${nameOf(to)} runs ${wanted.kind} as ${wanted.version}, which has no place for this ${formatPath(path)}. Remove it, or stay on a later release.`,
    ),
  );
  if (remarks.length > 0) return refused(remarks);
  const draft = { value, descents: [], remarks, notes: [] };
  if (resource.kind === 'NodePool') return { ...draft, ...poolRemarks(job, value) };
  if (resource.apiVersion === wanted.apiVersion) return draft;
  if (resource.kind === 'PlatformAdmin') return platformAdminDraft(job, value);
  return {
    ...draft,
    notes: ['Applying it changes nothing: the cluster converts it the same way.'],
  };
}

/** Converts without the annotation in which a conversion keeps what it drops. */
function plainly(object: Fields, apiVersion: string): Fields {
  return withAnnotation(
    convertObject(object, apiVersion) ?? object,
    conversionAnnotation,
    undefined,
  );
}

/** What the author wrote under `spec` and a conversion back would not restore. */
function lostPaths({ written, resource, from }: Job, value: Fields): Path[] {
  const returned: unknown = plainly(value, resource.apiVersion);
  const [before, after] = [resource, returned as Resource].map((one) => applyDefaults(one, from));
  return differingPaths(valueAt(before, ['spec']), valueAt(after, ['spec']), ['spec']).filter(
    (path) => {
      const lost = valueAt(written, path);
      const decidesNothing = resource.kind === 'NodePool' && path[1] === 'selector';
      return !isEmpty(lost) && lost !== false && !decidesNothing;
    },
  );
}

function poolRemarks(
  { written, resource, to }: Job,
  value: Fields,
): Pick<Draft, 'remarks' | 'notes'> {
  const remarks: Remark[] = [];
  const path = ['spec', 'hostNetwork'];
  if (valueAt(written, path) === true && !hasTrait(to, 'poolHasHostNetwork')) {
    const message = `${nameOf(to)} has no pools on the host's network. Remove hostNetwork, or stay on a later release.`;
    remarks.push(refusal(path, message));
  }
  const isGone = (gone: Path): boolean => !isEmpty(valueAt(written, gone)) && !valueAt(value, gone);
  const notes: string[] = [];
  if (isGone(['spec', 'selector'])) {
    notes.push('spec.selector is left out. It never decided which nodes are in the pool.');
  }
  if (isGone(['metadata', 'annotations', hostNetworkKey])) {
    notes.push(`The annotation ${hostNetworkKey} has become spec.hostNetwork.`);
  }
  if (upstreamLosses(resource, to).some((loss) => deepEqual(loss.path, path))) {
    const annotation = `${hostNetworkKey}=true`;
    notes.push(
      `Before the upgrade, give the stored pool the annotation ${annotation}: ${nameOf(to)} reads its hostNetwork from nowhere else, and refuses a change of it.`,
    );
  }
  return { remarks, notes };
}

function platformAdminDraft({ written, resource, from, to }: Job, converted: Fields): Draft {
  const isUpgrade = resource.apiVersion === 'iot.openyurt.io/v1alpha2';
  const [oldKey, newKey] = isUpgrade ? ['poolName', 'nodepools'] : ['nodepools', 'poolName'];
  const remarks = extraComponents
    .filter((key) => isUpgrade && annotationOf(written, key) !== undefined)
    .map((key) =>
      refusal(
        ['metadata', 'annotations', key],
        `${nameOf(to)} ignores the annotation ${key}, and would remove those components. Move them to the ConfigMap platformadmin-framework and to spec.components.`,
      ),
    );
  const notes = [
    "Applying it replaces the components' workloads, since their YurtAppSets get other names. Data in their emptyDir volumes is lost.",
  ];
  const defaults = applyDefaults(resource, from);
  const value = editMap(converted, 'spec', (spec) => {
    const pools = spec[newKey] === undefined ? {} : { [newKey]: spec[newKey] };
    const kept = { ...inPlaceOf(isObject(written.spec) ? written.spec : {}, oldKey, pools) };
    // The target may fill in another version of EdgeX, or none.
    for (const key of ['version', 'platform'].filter((each) => !kept[each])) {
      kept[key] = valueAt(defaults, ['spec', key]);
      notes.push(
        `spec.${key} is now stated as ${String(kept[key])}, the default in ${nameOf(from)}.`,
      );
    }
    return kept;
  });
  const descents = [{ from: ['spec', oldKey], to: ['spec', newKey] }];
  return { value, descents, remarks, notes, effect: 'replaces workloads' };
}
