import type { LiveObject } from '@yurt-toolkit/core/live';
import { byName, count, groupBy, nodeLabel, ownValue, quoteSome } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { newestServed } from '../target/served.js';

/** A NodePool that does not exist, though the label of some nodes names it. */
export interface MissingPool {
  readonly pool: string;
  readonly nodes: readonly string[];
}

/** Sorted by name. It fails if nodes or NodePools may not be listed. */
export async function findMissingPools(client: ClusterClient): Promise<MissingPool[]> {
  const nodes = await client.list(builtIn.nodes, { labelSelector: nodeLabel, metadataOnly: true });
  const nodePools = (await newestServed(client)).get('NodePool');
  const pools = nodePools && (await client.list(nodePools, { metadataOnly: true }));
  return missingPoolsAmong(nodes, pools ?? []);
}

export function missingPoolsAmong(
  nodes: readonly LiveObject[],
  pools: readonly LiveObject[],
): MissingPool[] {
  const existing = new Set(pools.map(({ metadata }) => metadata.name));
  const members = groupBy(nodes, ({ metadata }) => [ownValue(metadata.labels, nodeLabel) ?? '']);
  return [...members]
    .filter(([pool]) => pool !== '' && !existing.has(pool))
    .map(([pool, its]) => ({ pool, nodes: its.map(({ metadata }) => metadata.name).sort() }))
    .sort((left, right) => byName({ name: left.pool }, { name: right.pool }));
}

/** One message for them all, since a new fleet's nodes may be labelled before any NodePool exists. */
export function describeMissingPools(missing: readonly MissingPool[]): string {
  const pools = missing.map(({ pool }) => pool);
  const nodes = missing.flatMap((each) => each.nodes);
  return (
    `The label ${nodeLabel} names ${count(pools.length, 'missing NodePool')} (${quoteSome(pools)}) ` +
    `on ${count(nodes.length, 'node')} (${quoteSome(nodes)}). Apply each NodePool or, if its site ` +
    'is closed, take the label off its nodes.'
  );
}
