import type { Resource, Target } from '@yurt-toolkit/schemas';
import { quote, UserError } from '../model/index.js';
import { appSetVersions } from './app-set/conversion.js';
import { alphaSetLosses } from './app-set/upstream-conversion.js';
import { gatewayVersions } from './gateway/conversion.js';
import { nodePoolLosses, nodePoolVersions } from './node-pool/conversion.js';
import { platformAdminVersions } from './platform-admin/conversion.js';
import { fieldsToCarry, pack, restore, unpack } from './shared/conversion/carried.js';
import { type Fields, withFields } from './shared/conversion/fields.js';
import type { Loss, Step, VersionPair } from './shared/conversion/step.js';

interface Move {
  readonly from: string;
  readonly to: string;
  readonly step: Step;
  readonly wayBack: Step;
}

/** Each kind's versions form a chain, oldest first. */
const chains = new Map<unknown, readonly VersionPair[]>([
  ['NodePool', nodePoolVersions],
  ['Gateway', gatewayVersions],
  ['PlatformAdmin', platformAdminVersions],
  ['YurtAppSet', appSetVersions],
]);

type Converted<R extends Resource, V extends string> = string extends V
  ? Extract<Resource, { kind: R['kind'] }>
  : Extract<Resource, { kind: R['kind']; apiVersion: V }>;

/** The same resource in another version of its kind. Converting back gives the original. */
export function convert<R extends Resource, V extends string>(
  resource: R,
  apiVersion: V,
): Converted<R, V> {
  const converted: unknown = convertObject({ ...(resource as object) }, apiVersion);
  if (converted === undefined) {
    throw new UserError(
      `A ${resource.kind} cannot be converted to ${quote(apiVersion)}. Name a version of that kind.`,
    );
  }
  return converted as Converted<R, V>;
}

/**
 * `convert` for an object that nothing has checked. Unknown and ill-typed fields are carried along.
 * The result is `undefined` only if the kind lacks one of the two versions.
 */
export function convertObject(object: Fields, apiVersion: string): Fields | undefined {
  if (object.apiVersion === apiVersion) return object;
  const moves = route(chains.get(object.kind) ?? [], object.apiVersion, apiVersion);
  if (moves.length === 0) return undefined;
  let { bare, carried } = unpack(object);
  for (const { from, to, step, wayBack } of moves) {
    const next = restore(bare, step, carried[to]);
    carried = withFields(carried, { [to]: undefined, [from]: fieldsToCarry(bare, next, wayBack) });
    bare = next;
  }
  return pack({ ...bare, apiVersion }, carried);
}

function route(chain: readonly VersionPair[], from: unknown, to: string): Move[] {
  const versions: unknown[] = [...chain.map((pair) => pair.older), chain.at(-1)?.newer];
  const [start, end] = [versions.indexOf(from), versions.indexOf(to)];
  if (start < 0 || end < 0) return [];
  if (start < end) {
    return chain
      .slice(start, end)
      .map(({ older, newer, up, down }) => ({ from: older, to: newer, step: up, wayBack: down }));
  }
  return chain
    .slice(end, start)
    .map(({ older, newer, up, down }) => ({ from: newer, to: older, step: down, wayBack: up }))
    .reverse();
}

/** What the target's own conversion silently drops, or misreads, when it stores this resource. */
export function upstreamLosses(resource: Resource, target: Target): Loss[] {
  if (resource.kind === 'NodePool') return nodePoolLosses(resource, target);
  const isAlphaSet =
    resource.kind === 'YurtAppSet' && resource.apiVersion === 'apps.openyurt.io/v1alpha1';
  return isAlphaSet ? alphaSetLosses(resource, target) : [];
}
