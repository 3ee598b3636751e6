import type { Scope, ScopeEntry } from '@yurt-toolkit/core/kinds';
import type { Node } from '@yurt-toolkit/core/kubernetes';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { groupBy, listAt, mapAt, nodeLabel, ownValue, valueAt } from '@yurt-toolkit/core/model';
import type { Taint } from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { withoutManagedFields } from '../api/objects.js';
import { ifReadable } from '../errors/errors.js';

/** Undefined if RBAC hides them. */
export function listNodes(client: ClusterClient): Promise<LiveObject[] | undefined> {
  const trim = (node: LiveObject): LiveObject => {
    const status = { allocatable: valueAt(node, ['status', 'allocatable']) };
    return { ...withoutManagedFields(node), status };
  };
  return ifReadable(client.list(builtIn.nodes, { trim }));
}

/** A cluster's nodes, as they will be once the Nodes and NodePools of an input are applied. */
export class Nodes {
  readonly all: readonly Node[];
  private readonly byPool: ReadonlyMap<string, readonly Node[]>;

  constructor(nodes: readonly LiveObject[], scope: Scope, stored: readonly ScopeEntry[]) {
    const pools = stored.map(({ resource }) => resource).filter(({ kind }) => kind === 'NodePool');
    const storedPools = new Map(pools.map((pool) => [pool.metadata.name, pool]));
    this.all = nodes.map((live) => {
      const { name } = live.metadata;
      const written = scope.object('Node', name)?.value;
      const labels = { ...live.metadata.labels, ...textsAt(written, ['metadata', 'labels']) };
      const taints = taintsOf(valueAt(written, ['spec', 'taints']) ? written : live);
      const allocatable = valueAt(live, ['status', 'allocatable']) as Node['allocatable'];
      const pool = ownValue(labels, nodeLabel) ?? '';
      const node = { name, labels, taints, allocatable };
      return inPool(node, storedPools.get(pool), scope.find('NodePool', pool)?.resource);
    });
    this.byPool = groupBy(this.all, ({ labels }) => [ownValue(labels, nodeLabel) ?? '']);
  }

  in(pool: string): readonly Node[] {
    return this.byPool.get(pool) ?? [];
  }
}

/** A NodePool gives its nodes labels and taints, and takes back those that it no longer has. */
function inPool(node: Node, before: unknown, after: unknown): Node {
  const oldLabels = textsAt(before, ['spec', 'labels']);
  const kept = Object.entries(node.labels).filter(([key]) => !Object.hasOwn(oldLabels, key));
  const labels = { ...Object.fromEntries(kept), ...textsAt(after, ['spec', 'labels']) };
  const replaced = [...taintsOf(before), ...taintsOf(after)];
  const own = node.taints.filter(
    ({ key, effect }) => !replaced.some((other) => other.key === key && other.effect === effect),
  );
  return { ...node, labels, taints: [...own, ...taintsOf(after)] };
}

function textsAt(object: unknown, path: readonly string[]): Record<string, string> {
  return mapAt(object, path) as Record<string, string>;
}

function taintsOf(object: unknown): Taint[] {
  return listAt(object, ['spec', 'taints']).map((taint) => mapAt(taint, []));
}
