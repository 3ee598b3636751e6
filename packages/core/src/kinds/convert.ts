import type { Resource } from '@yurt-toolkit/schemas';
import { quote, UserError } from '../model/index.js';
import { appSetLinks } from './app-set/conversion.js';
import { gatewayLinks } from './gateway/conversion.js';
import { nodePoolLinks } from './node-pool/conversion.js';
import { platformAdminLinks } from './platform-admin/conversion.js';
import { fieldsToCarry, pack, restore, unpack } from './shared/conversion/carried.js';
import { type Fields, withFields } from './shared/conversion/fields.js';
import type { Link, Step } from './shared/conversion/step.js';

interface Move {
  readonly from: string;
  readonly to: string;
  readonly step: Step;
  readonly wayBack: Step;
}

/** Each kind's versions form a chain, oldest first. */
const chains = new Map<unknown, readonly Link[]>([
  ['NodePool', nodePoolLinks],
  ['Gateway', gatewayLinks],
  ['PlatformAdmin', platformAdminLinks],
  ['YurtAppSet', appSetLinks],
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
  let { bare, cargo } = unpack(object);
  for (const { from, to, step, wayBack } of moves) {
    const next = restore(bare, step, cargo[to]);
    cargo = withFields(cargo, { [to]: undefined, [from]: fieldsToCarry(bare, next, wayBack) });
    bare = next;
  }
  return pack({ ...bare, apiVersion }, cargo);
}

function route(chain: readonly Link[], from: unknown, to: string): Move[] {
  const versions: unknown[] = [...chain.map((link) => link.older), chain.at(-1)?.newer];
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
