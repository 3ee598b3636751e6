import type { PersistentVolumeClaim, StatefulSetSpec } from '@yurt-toolkit/schemas';
import { deepEqual, isList, isObject, quote, type Report } from '../../model/index.js';
import { mapValues } from '../../schema/index.js';
import type { Amounts } from '../amounts.js';
import type { ValidationOptions } from '../behaviours.js';
import { Field } from '../field.js';
import { parseQuantity } from '../quantity.js';
import { isStatefulSet, type Workload } from './workload.js';

/** Each field that cannot change, as the server sees it once it has applied its defaults. */
type FrozenFields = Readonly<Record<string, (spec: StatefulSetSpec) => unknown>>;

const ofEveryWorkload: FrozenFields = { selector: ({ selector }) => withoutEmpty(selector) };
const ofStatefulSet: FrozenFields = {
  ...ofEveryWorkload,
  serviceName: ({ serviceName = '' }) => serviceName,
  podManagementPolicy: ({ podManagementPolicy }) => podManagementPolicy === 'Parallel',
  volumeClaimTemplates: ({ volumeClaimTemplates = [] }) => volumeClaimTemplates.map(storedClaim),
};
const ofOlderStatefulSet: FrozenFields = {
  ...ofStatefulSet,
  revisionHistoryLimit: ({ revisionHistoryLimit = 10 }) => revisionHistoryLimit,
};

/** Only the rules that an update adds to those of `validateWorkload`. */
export function validateWorkloadUpdate(
  workload: Workload,
  old: Workload,
  options: ValidationOptions,
  report: Report,
): void {
  const root = Field.of([], report, options);
  const ofSet = root.has('statefulSetHistoryLimitCanChange') ? ofStatefulSet : ofOlderStatefulSet;
  for (const [field, stored] of Object.entries(isStatefulSet(workload) ? ofSet : ofEveryWorkload)) {
    if (deepEqual(stored(workload.spec ?? {}), stored(old.spec ?? {}))) continue;
    const message = `${quote(field)} cannot change once a ${workload.kind ?? 'workload'} exists. Restore its value, or create a new resource under another name.`;
    root.at('spec', field).report('immutable-workload-field', message, { anchor: 'key' });
  }
}

function storedClaim({ metadata, spec = {}, status }: PersistentVolumeClaim): unknown {
  const { volumeMode = 'Filesystem', volumeName = '', resources } = spec;
  const amounts = { limits: byValue(resources?.limits), requests: byValue(resources?.requests) };
  return withoutEmpty({
    metadata: mapValues({ ...metadata }, (value) => value || undefined),
    hasSelector: spec.selector !== undefined,
    spec: { ...spec, volumeMode, volumeName, resources: amounts },
    status: { phase: 'Pending', ...status },
  });
}

function byValue(amounts: Amounts = {}): Record<string, unknown> {
  return mapValues(amounts, (amount) => parseQuantity(String(amount))?.nanos);
}

/** The server stores an empty list or map as an absent one. */
function withoutEmpty(value: unknown): unknown {
  if (isList(value)) return value.length === 0 ? undefined : value.map(withoutEmpty);
  if (!isObject(value)) return value ?? undefined;
  const entries = Object.entries(value)
    .map(([key, item]) => [key, withoutEmpty(item)] as const)
    .filter(([, item]) => item !== undefined);
  return entries.length === 0 ? undefined : Object.fromEntries(entries);
}
