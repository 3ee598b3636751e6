import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { betaSet, daemon, newTemplate, template } from '../resources.js';
import {
  deployments,
  nodeLabel,
  poolLabel,
  replicaSets,
  revisionLabel,
  revisions,
  setLabel,
  Site,
} from '../site.js';
import type { SuiteController } from '../use-controller.js';

const migrating = 'yurt-toolkit/migrating';
const env = [{ name: 'OLD', value: 'yes' }];
const revision = 'web-5d8f7c9b46';

interface Owner {
  apiVersion: string;
  kind: string;
  metadata: { name: string; uid: string };
}

function ownedBy({ apiVersion, kind, metadata: { name, uid } }: Owner) {
  return [{ apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true }];
}

/** A Deployment for the pool `north`, as OpenYurt's manager makes one. */
function upstreamWorkload(
  metadata: object,
  container: object = { env },
  poolLabels: object = { [poolLabel]: 'north' },
) {
  const labels = { app: 'web', ...poolLabels, [revisionLabel]: revision };
  const { spec } = template(container, {}, { nodeSelector: { [nodeLabel]: 'north' } });
  return {
    ...deployments,
    metadata: {
      generateName: 'web-north-',
      labels,
      annotations: { 'apps.openyurt.io/ref-nodepool': 'north' },
      ...metadata,
    },
    spec: {
      replicas: 2,
      selector: { matchLabels: { app: 'web', ...poolLabels } },
      template: { metadata: { labels }, spec: spec.template.spec },
    },
  };
}

/** Needs the NodePools `north` and `south`, labelled `tier: edge`. */
export function takeover(current: () => Site, controller: SuiteController): void {
  /** Stores a resource that the controller does not act on until `release`. */
  function hold(resource: { apiVersion: string; kind: string }) {
    return current().create({
      ...resource,
      metadata: { name: 'web', annotations: { [migrating]: 'true' } },
    });
  }

  function release(owner: Owner) {
    return current().edit(owner, { metadata: { annotations: { [migrating]: null } } });
  }

  /** Go writes these empty fields, and up to OpenYurt 1.6 the null timestamps. */
  function recordUpstreamRevision(owner: Owner, container = {}) {
    const content = template({ env, resources: {}, ...container }, { strategy: {} });
    const metadata = { ...content.metadata, creationTimestamp: null };
    const workloadTemplate = { deploymentTemplate: { ...content, metadata } };
    const spec =
      owner.kind === 'YurtAppSet'
        ? { workload: { $patch: 'replace', workloadTemplate } }
        : { workloadTemplate: { $patch: 'replace', ...workloadTemplate } };
    const stored = {
      ...revisions,
      metadata: { name: revision, ownerReferences: ownedBy(owner) },
      data: { spec },
      revision: 1,
    };
    return current().create(stored, 'yurt-manager');
  }

  const written = { deploymentTemplate: template({ env }) };
  const set = betaSet({ pools: ['north'] }, written);
  it.each([
    ['a YurtAppSet', set, {}, undefined],
    [
      'a YurtAppDaemon',
      daemon({ tier: 'edge' }, written),
      { imagePullPolicy: 'Always' },
      undefined,
    ],
    ['a YurtAppDaemon that no webhook defaulted', daemon({ tier: 'edge' }, written), {}, undefined],
    [
      'a YurtAppDaemon whose selectors lack the pool',
      daemon({ tier: 'edge' }, written),
      { imagePullPolicy: 'Always' },
      {},
    ],
  ])(
    'takes over %s without a restart, and then removes a field',
    async (_, resource, defaults, poolLabels) => {
      const site = current();
      const owner = await hold(resource);
      await recordUpstreamRevision(owner, defaults);
      const metadata = { ownerReferences: ownedBy(owner) };
      const old = await site.create(
        upstreamWorkload(metadata, { env, ...defaults }, poolLabels),
        'yurt-manager',
      );

      expect((await release(owner)).status.currentRevision).toBe(revision);
      const { north } = await site.byPool();
      expect(north.metadata).toMatchObject({
        uid: old.metadata.uid,
        labels: { [revisionLabel]: revision },
      });
      expect(north.spec).toEqual(old.spec);
      const inNorth = async (kind: typeof deployments) =>
        (await site.list(kind)).filter(({ metadata: { name } }) => name.startsWith('web-north-'));
      await expect.poll(() => inNorth(replicaSets)).toHaveLength(1);
      expect(await inNorth(deployments)).toHaveLength(1);

      await site.edit(owner, newTemplate(owner, template()));
      const {
        spec,
        metadata: { managedFields },
      } = await site.get(old);
      expect(spec).toMatchObject({ replicas: 2, selector: old.spec.selector });
      expect(spec.template.spec.containers[0]).not.toHaveProperty('env');
      expect(managedFields).not.toContainEqual(
        expect.objectContaining({ manager: 'yurt-manager' }),
      );
    },
  );

  it('goes on from what the controller of commit d2d94ae wrote, with no change to a pod', async () => {
    const site = current();
    const stored = JSON.parse(
      readFileSync(new URL('../released/objects.json', import.meta.url), 'utf8'),
    );
    const owners = new Map();
    const workloads = [];
    for (const { metadata, status, ...content } of stored) {
      const { name, uid, labels, annotations, ownerReferences, managedFields } = metadata;
      const owner = owners.get(ownerReferences?.[0].uid);
      const links = owner
        ? { annotations, managedFields, ownerReferences: ownedBy(owner) }
        : { annotations: { ...annotations, [migrating]: 'true' } };
      const made = await site.create({ ...content, metadata: { name, labels, ...links } });
      if (made.kind === 'Deployment') workloads.push(made);
      if (!owner) owners.set(uid, await site.patch(made, { status }, '/status'));
    }
    for (const owner of owners.values()) {
      await release(owner);
      await expect.poll(() => site.condition(owner, 'Stalled')).toMatchObject({ status: 'False' });
      expect((await site.get(owner)).status.currentRevision).toBe(owner.status.currentRevision);
    }
    expect(await site.list(revisions)).toHaveLength(3);
    expect(workloads).toHaveLength(3);
    for (const workload of workloads)
      expect((await site.get(workload)).spec).toEqual(workload.spec);
  });

  it('keeps the oldest of two workloads for one pool', async () => {
    const site = current();
    const owner = await hold(set);
    const old = await site.create(
      upstreamWorkload({ name: 'web-north-a', ownerReferences: ownedBy(owner) }),
    );
    await site.create(upstreamWorkload({ name: 'web-north-b', ownerReferences: ownedBy(owner) }));
    await release(owner);
    expect(await site.list(deployments)).toMatchObject([
      { metadata: { uid: old.metadata.uid }, spec: old.spec },
    ]);
  });

  it('adopts the workloads and revisions that a deleted set left behind', async () => {
    const site = current();
    const first = await site.run(set);
    const [old] = await site.list(deployments);
    await site.untilCollectorKnowsAll();
    await site.delete(first, 'Orphan');
    await expect.poll(() => site.get(first)).toBeUndefined();
    const ownerReferences = ownedBy(await site.run(set));
    expect(await site.list(deployments)).toMatchObject([
      { metadata: { uid: old.metadata.uid, ownerReferences }, spec: old.spec },
    ]);
    expect(await site.list(revisions)).toMatchObject([{ metadata: { ownerReferences } }]);
  });

  it("leaves alone another owner's workload, and another set's orphan", async () => {
    const site = current();
    const other = await site.create({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'other' },
    });
    const strangers = [
      await site.create(
        upstreamWorkload({ labels: { [setLabel]: 'web' }, ownerReferences: ownedBy(other) }),
      ),
      await site.create(upstreamWorkload({ labels: { [setLabel]: 'other' } })),
    ];
    await site.run(set);
    expect(await site.list(deployments)).toHaveLength(3);
    for (const stranger of strangers) {
      const { metadata, spec } = await site.get(stranger);
      expect([metadata.ownerReferences, spec]).toEqual([
        stranger.metadata.ownerReferences,
        stranger.spec,
      ]);
    }
  });

  it("never overwrites an object that has its workload's name", async () => {
    const elsewhere = await Site.open(current().cluster);
    await elsewhere.run(set);
    const { name } = (await elsewhere.byPool()).north.metadata;
    const site = current();
    const squatter = await site.create({ ...deployments, ...template(), metadata: { name } });
    const owner = await site.run(set);
    await controller.current.idleFor(3);
    expect((await site.condition(owner, 'AppDispatched')).message).toContain(
      `"${name}" already exists`,
    );
    expect(await site.list(deployments)).toMatchObject([{ spec: squatter.spec }]);
    await site.delete(squatter);
    await expect.poll(() => site.pools()).toEqual(['north']);
  });
}
