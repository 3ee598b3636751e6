import { builtIn, hasProblem, isMigrating, messageOf } from '@yurt-toolkit/cluster';
import { fieldManager, hasCondition, type LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, quote } from '@yurt-toolkit/core/model';
import type { Cache } from '../../runtime/cache.js';
import type { ControllerContext, Reconcile } from '../../runtime/controller.js';
import { describeFinding, type Watched, withoutBookkeeping, writeStatus } from '../shared/index.js';
import { nodesByPool, noPool, poolFacts, poolOf, trimNode } from '../shared/nodes.js';
import { type Attributes, attributesPatch, noAttributes } from './attributes.js';
import { wantedAttributes } from './wanted.js';

export class NodePoolReconciler {
  private readonly pools: Watched;
  private readonly nodes: Cache;

  constructor(private readonly context: ControllerContext) {
    const { watch, enqueue, stored } = context;
    const kind = stored('NodePool');
    const cache = watch({ resource: kind.definition, trim: withoutBookkeeping }, (_, pool) => {
      if (pool) enqueue(pool.metadata);
    });
    this.pools = { ...kind, cache };
    this.nodes = watch({ resource: builtIn.nodes, trim: trimNode }, (before, after) => {
      if (before && after && deepEqual(poolFacts(before), poolFacts(after))) return;
      for (const node of [before, after]) if (node) enqueue({ name: poolOf(node) ?? noPool });
    });
  }

  readonly reconcile: Reconcile = async ({ name = '' }) => {
    const members = this.nodes.lookUp(nodesByPool, name);
    if (name === noPool) return this.syncNodes(members, noAttributes);

    // A deleted pool's nodes keep what they have: so they would if its CRD were deleted by mistake.
    const pool = this.pools.cache.get({ name });
    if (pool === undefined || pool.metadata.deletionTimestamp || isMigrating(pool)) return;
    const { client, events, target } = this.context;
    const readyNodeNum = members.filter((node) => hasCondition(node, 'Ready')).length;
    const status = {
      readyNodeNum,
      unreadyNodeNum: members.length - readyNodeNum,
      nodes: members.length > 0 ? members.map(({ metadata }) => metadata.name).sort() : undefined,
    };
    await writeStatus(client, this.pools, pool, status);

    const { attributes, faults } = wantedAttributes(pool, this.pools.definition, target);
    if (attributes) return this.syncNodes(members, attributes, pool);
    const message = `Its nodes are left as they are. ${faults.map(describeFinding).join(' ')}`;
    events.record(pool, 'Warning', 'InvalidSpec', message);
  };

  /** One node that refuses its update holds up no other. */
  private async syncNodes(
    nodes: readonly LiveObject[],
    attributes: Attributes,
    pool?: LiveObject,
  ): Promise<void> {
    const failures: unknown[] = [];
    for (const node of nodes) {
      try {
        await this.syncNode(node, attributes);
      } catch (error) {
        this.context.signal.throwIfAborted();
        failures.push(error);
        if (pool === undefined || hasProblem(error, 'conflict', 'not-found')) continue;
        const message = `Node ${quote(node.metadata.name)}: ${messageOf(error)}`;
        this.context.events.record(pool, 'Warning', 'FailedUpdateNode', message);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  private async syncNode(node: LiveObject, attributes: Attributes): Promise<void> {
    const patch = attributesPatch(node, attributes);
    if (patch === undefined) return;
    const { client } = this.context;
    this.nodes.written(await client.patch(builtIn.nodes, node.metadata, patch, { fieldManager }));
  }
}
