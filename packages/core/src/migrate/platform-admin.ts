import { hasTrait } from '@yurt-toolkit/schemas';
import { additionsKeys, applyDefaults, type PlatformAdmin, poolsOfAdmin } from '../kinds/index.js';
import {
  annotationOf,
  jsonAnnotationOf,
  withAnnotation,
} from '../kinds/shared/conversion/fields.js';
import { nameOf } from '../kinds/shared/rule.js';
import { withValue } from '../kubernetes/index.js';
import { isList, isObject, quoteSome, valueAt } from '../model/index.js';
import { amended, type Draft, type Job, refusal, type Remark, warning } from './draft.js';
import { inPlaceOf } from './values.js';

/** Where OpenYurt's conversion puts the pools that v1alpha2 has no field for. */
const furtherPoolsKey = 'AdditionalNodepools';
const furtherPoolsPath = ['metadata', 'annotations', furtherPoolsKey];

/** A PlatformAdmin in the other of its two versions. */
export function platformAdminDraft(job: Job, apiVersion: string): Draft {
  const { written, resource, to } = job;
  const isUpgrade = resource.apiVersion === 'iot.openyurt.io/v1alpha2';
  const [oldKey, newKey] = isUpgrade ? ['poolName', 'nodepools'] : ['nodepools', 'poolName'];
  const pools = poolsOfAdmin(resource as PlatformAdmin);
  const place = pools.length === 0 ? {} : { [newKey]: isUpgrade ? pools : pools[0] };
  const spec = inPlaceOf(isObject(written.spec) ? written.spec : {}, oldKey, place);
  const keepsSets = to.openyurt === 'embedded';
  const note = keepsSets
    ? 'Applying it restarts nothing: the components keep the YurtAppSets that they have.'
    : "Applying it replaces the components' workloads, since their YurtAppSets get other names. Data in their emptyDir volumes is lost. Delete the old sets before the new manager's controllers start, or their pods run on: kubectl delete yurtappsets -A -l iot.openyurt.io/generate";
  const draft: Draft = {
    value: { ...written, apiVersion, spec },
    moves: [{ from: ['spec', oldKey], to: ['spec', newKey] }],
    remarks: ignoredAdditions(job),
    notes: [note],
    effect: keepsSets ? undefined : 'replaces workloads',
  };
  return withOldDefaults(isUpgrade ? withFurtherPools(draft, pools, job) : draft, job);
}

function ignoredAdditions({ written, from, to }: Job): Remark[] {
  const trait = 'platformAdminIgnoresAdditions';
  if (hasTrait(from, trait) || !hasTrait(to, trait)) return [];
  return Object.values(additionsKeys)
    .filter((key) => annotationOf(written, key) !== undefined)
    .map((key) => {
      const message = `${nameOf(to)} ignores ${key}, and would remove those components. Move them to the ConfigMap platformadmin-framework and to spec.components.`;
      return refusal(['metadata', 'annotations', key], message);
    });
}

function withFurtherPools(draft: Draft, pools: readonly string[], { written, from }: Job): Draft {
  if (annotationOf(written, furtherPoolsKey) === undefined) return draft;
  const further = jsonAnnotationOf(written, furtherPoolsKey);
  if (!isList(further) || !further.every((pool) => typeof pool === 'string')) {
    const message = `This names further pools, but is not a JSON list of names. Write it like '["lyon"]', or remove it.`;
    return amended(draft, { remarks: [refusal(furtherPoolsPath, message)] });
  }
  const added = [...new Set(further)].filter((pool) => !pools.includes(pool));
  if (added.length === 0) return draft;
  const message = `This has become part of spec.nodepools, so EdgeX will also run in ${quoteSome(added)}, where ${nameOf(from)} did not deploy it. Remove it first, unless you want that.`;
  const plain = withAnnotation(draft.value, furtherPoolsKey, undefined);
  const value = withValue(plain, ['spec', 'nodepools'], [...pools, ...added]);
  return amended(draft, { value, remarks: [warning(furtherPoolsPath, message)] });
}

/** The target may fill in another version of EdgeX, or none. */
function withOldDefaults(draft: Draft, { written, resource, from }: Job): Draft {
  const defaults = applyDefaults(resource, from);
  const unstated = ['version', 'platform'].filter((key) => !valueAt(written, ['spec', key]));
  return unstated.reduce((earlier, key) => {
    const usual = String(valueAt(defaults, ['spec', key]));
    const note = `spec.${key} is now stated as ${usual}, the default in ${nameOf(from)}.`;
    return amended(earlier, {
      value: withValue(earlier.value, ['spec', key], usual),
      notes: [note],
    });
  }, draft);
}
