import { ApiError, isGeneral } from '@yurt-toolkit/cluster';
import type { RenderedObject, Workload } from '@yurt-toolkit/core/kinds';
import { fieldManager, unknownFieldsOf } from '@yurt-toolkit/core/live';
import {
  type Finding,
  formatPath,
  isList,
  type Path,
  quote,
  valueAt,
} from '@yurt-toolkit/core/model';
import { validatesFields } from '../shared/index.js';
import { resourceFor } from './children.js';
import { blockedAt } from './faults.js';
import type { View } from './view.js';

/** The render as it may be written. Throws `Blocked` if it would run without one of its fields. */
export async function requireKnownFields(
  rendered: RenderedObject,
  view: View,
): Promise<RenderedObject> {
  const { object, findings } = unknownFieldsOf(rendered, view.target);
  const isAskable = validatesFields(view.target) && findings.length > 0;
  const lost = isAskable ? await lostOnServer(object, findings, view) : findings[0];
  if (lost) throw blockedAt(lost, rendered);
  return object === rendered.object ? rendered : { ...rendered, object };
}

/** A newer Kubernetes has fields that we don't know, and only it can say which. */
async function lostOnServer(
  workload: Workload,
  unknown: readonly Finding[],
  { context }: View,
): Promise<Finding | undefined> {
  const metadata = { ...workload.metadata, name: undefined, generateName: 'trial-' };
  const options = { fieldManager, dryRun: true, fieldValidation: 'Strict' } as const;
  try {
    const resource = resourceFor(workload.kind);
    const trial = await context.client.create(resource, { ...workload, metadata }, options);
    const dropped = unknown.find(({ path }) => valueAt(workload, path) && !hasValue(trial, path));
    return dropped && { ...dropped, message: describeDrop(dropped.path) };
  } catch (error) {
    if (!(error instanceof ApiError) || isGeneral(error)) throw error;
    // The fields are decoded first. Any later refusal will meet the real write too, if it must.
    if (!error.status.message.includes('strict decoding error')) return undefined;
    return (
      unknown.find(({ path }) => error.status.message.includes(formatPath(path))) ?? unknown[0]
    );
  }
}

/** In any item of a list, since a webhook may have added some. */
function hasValue(value: unknown, [step, ...rest]: Path): boolean {
  if (step === undefined) return value !== undefined;
  if (isList(value)) return value.some((item) => hasValue(item, rest));
  return hasValue(valueAt(value, [step]), rest);
}

function describeDrop(path: Path): string {
  return `The API server drops ${quote(path.at(-1) ?? '')}, as it does while a field's feature gate is off. Turn that gate on, or remove the field.`;
}
