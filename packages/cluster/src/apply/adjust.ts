import { isObject, valueAt } from '@yurt-toolkit/core/model';
import { followFieldPath } from './field-path.js';
import { type FieldFault, schemaFaultsOf } from './refusals.js';
import type { Payload } from './step.js';

export interface Adjusted {
  readonly payload: Payload;
  /** The unknown fields that were taken out. */
  readonly dropped: readonly string[];
}

/**
 * Server-side apply refuses two things that client-side apply lets pass: an unknown field, whatever
 * the validation mode, and before Kubernetes 1.20 a port that leaves its protocol to the default.
 * Gives `undefined` if the refusal has any other cause.
 */
export function adjustPayload(
  refused: Payload,
  error: unknown,
  dropUnknown: boolean,
): Adjusted | undefined {
  const payload = structuredClone(refused);
  const faults = schemaFaultsOf(error);
  const dropped = faults.filter((fault) => dropUnknown && dropField(payload, fault));
  const completed = faults.filter((fault) => addProtocol(payload, fault));
  if (faults.length === 0 || dropped.length + completed.length < faults.length) return undefined;
  return { payload, dropped: dropped.map(({ field }) => field.slice(1)) };
}

function dropField(payload: Payload, { field, message }: FieldFault): boolean {
  const { path, isWhole } = followFieldPath(field, payload);
  const parent = valueAt(payload, path.slice(0, -1));
  if (!message.startsWith('field not declared') || !isWhole || !isObject(parent)) return false;
  return Reflect.deleteProperty(parent, path.at(-1) ?? '');
}

function addProtocol(payload: Payload, { field, message }: FieldFault): boolean {
  const index = /^element (\d+): .* omits key field "protocol"/.exec(message)?.[1];
  const port = valueAt(payload, [...followFieldPath(field, payload).path, Number(index)]);
  if (!isObject(port) || port.protocol !== undefined) return false;
  port.protocol = 'TCP';
  return true;
}
