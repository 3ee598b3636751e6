// Blocks written with a level too many or too few, by analogy with some other Kubernetes object.
import type { ObjectShape } from '@yurt-toolkit/schemas';
import { type Finding, isObject, type Json, ownValue, quoteSome } from '../../model/index.js';
import { likelyField } from './likely.js';
import type { Walk } from './walk.js';

type Fields = Readonly<Record<string, unknown>>;

const rule = 'wrong-nesting';

/** A label selector written as a Service's is: the labels alone. */
export function labelsForSelector(
  object: Fields,
  shape: ObjectShape,
  walk: Walk,
): Finding | undefined {
  if (!shape.fields.has('matchLabels')) return undefined;
  const keys = Object.keys(object);
  const isLabel = (key: string): boolean =>
    typeof object[key] === 'string' &&
    /^[\w./-]+$/.test(key) &&
    !['key', 'operator'].includes(key) &&
    likelyField(key, object[key], shape, walk.target) === undefined;
  const [first] = keys;
  if (first === undefined || !keys.every(isLabel)) return undefined;
  const value = { matchLabels: object as Json };
  const changes = [{ action: 'set', path: walk.here(), value }] as const;
  return {
    rule,
    path: walk.here(first),
    anchor: 'key',
    message: `${walk.subject()} does not take labels directly. Put ${quoteSome(keys)} under "matchLabels".`,
    repair: { title: 'Put the labels under "matchLabels"', changes },
  };
}

/** Plain labels, such as a pod's `nodeSelector`, written as a label selector. */
export function selectorForLabels(map: Fields, walk: Walk): Finding | undefined {
  if (!isObject(ownValue(map, 'matchLabels'))) return undefined;
  return {
    rule,
    path: walk.here('matchLabels'),
    anchor: 'key',
    message: `${walk.subject()} takes labels directly. Remove "matchLabels", and move its labels up one level.`,
  };
}

/** A `spec` around fields that belong beside it, as a YurtAppOverrider's do. */
export function needlessSpec(object: Fields, shape: ObjectShape, walk: Walk): Finding | undefined {
  const spec = ownValue(object, 'spec');
  if (!isObject(spec) || shape.fields.has('spec')) return undefined;
  const keys = Object.keys(spec);
  const belongsHere = (key: string): boolean =>
    shape.fields.has(key) && !Object.hasOwn(object, key);
  if (keys.length === 0 || !keys.every(belongsHere)) return undefined;
  return {
    rule,
    path: walk.here('spec'),
    anchor: 'key',
    message: `There is no "spec" at this level. Remove it, and move ${quoteSome(keys)} up one level.`,
  };
}

/** A workload written straight into `workloadTemplate`, with no level that names its kind. */
export function templateWithoutKind(
  object: Fields,
  shape: ObjectShape,
  walk: Walk,
): Finding | undefined {
  if (!shape.fields.has('deploymentTemplate')) return undefined;
  const keys = Object.keys(object);
  const moved = keys.filter((key) => key === 'metadata' || key === 'spec');
  const [first] = moved;
  const isOfWorkload = (key: string): boolean => [...moved, 'apiVersion', 'kind'].includes(key);
  if (first === undefined || !keys.every(isOfWorkload)) return undefined;
  return {
    rule,
    path: walk.here(first),
    anchor: 'key',
    message: `${walk.subject()} does not take a workload directly. Put ${quoteSome(moved)} under "deploymentTemplate" or "statefulSetTemplate".`,
  };
}
