// OpenYurt's CRDs and proposals show a PlatformAdmin v1alpha1, which no release serves. The rest of
// the core knows it only as a mistake, so it is migrated as the v1alpha2 that it stands for.
import { analyseObject, type PlacedObject } from '../engine/index.js';
import { additionsKeys } from '../kinds/index.js';
import {
  editMap,
  type Fields,
  withAnnotation,
  without,
} from '../kinds/shared/conversion/fields.js';
import { isList, type Path, type Settings, valueAt } from '../model/index.js';
import { amended, type Draft, loss } from './draft.js';

const additionFields = new Map<string, string>([
  [additionsKeys.deployment, 'additionalDeployments'],
  [additionsKeys.service, 'additionalServices'],
]);

export function isUnserved(value: unknown): boolean {
  const isAdmin = valueAt(value, ['kind']) === 'PlatformAdmin';
  return isAdmin && valueAt(value, ['apiVersion']) === 'iot.openyurt.io/v1alpha1';
}

export function asServed(written: Fields): Fields {
  let admin: Fields = { ...written, apiVersion: 'iot.openyurt.io/v1alpha2' };
  const moved = ['serviceType'];
  for (const [key, field] of additionFields) {
    const items = valueAt(written, ['spec', field]);
    if (!isList(items)) continue;
    moved.push(field);
    if (items.length > 0) admin = withAnnotation(admin, key, JSON.stringify(items));
  }
  return editMap(admin, 'spec', (spec) => without(spec, moved));
}

/** Judged as what it stands for. Its value stays the one that was written. */
export function judgedAsServed(object: PlacedObject, settings: Settings): PlacedObject {
  const { value, variables } = object;
  if (!isUnserved(value)) return object;
  const served = without(asServed(value as Fields), ['status']);
  return { ...object, ...analyseObject(served, settings, undefined, variables), value };
}

/** Accounts for the step to v1alpha2 in a draft that was made from there. */
export function fromUnserved(draft: Draft, written: Fields): Draft {
  const asWritten = (path: Path): Path => {
    const field = additionFields.get(String(path[2]));
    return field && valueAt(written, ['spec', field]) ? ['spec', field] : path;
  };
  const remarks = draft.remarks.map((one) => ({ ...one, path: asWritten(one.path) }));
  const placed = { ...draft, remarks };
  const path = ['spec', 'serviceType'];
  const type = valueAt(written, path);
  if (!type) return placed;
  const note = 'spec.serviceType is left out: ClusterIP is the default.';
  const message =
    "No later version has serviceType, so it is left out. Set each Service's type in the ConfigMap platformadmin-framework.";
  return amended(
    placed,
    type === 'ClusterIP' ? { notes: [note] } : { remarks: [loss(path, message)] },
  );
}
