import { describe, expect, it } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';
import { writesTo } from './harness.js';
import { useController } from './use-controller.js';

const pools = '/apis/apps.openyurt.io/v1beta2/nodepools';
const poolLabel = 'apps.openyurt.io/nodepool';
const record = 'nodepool.openyurt.io/previous-attributes';
const siteTaint = { key: 'site', value: 'shop', effect: 'NoSchedule' };

describe.skipIf(lacksCluster())('the NodePool controller', () => {
  const cluster = useCluster({ crds: true });
  const controller = useController(cluster, ['--controllers=nodepool']);

  const read = async (path: string) => (await cluster.request('GET', path)).body;
  const node = (name: string) => read(`/api/v1/nodes/${name}`);
  const statusOf = async (pool: string) => (await read(`${pools}/${pool}`)).status;
  const labelsOf = async (name: string) => (await node(name)).metadata.labels;
  const siteTaintsOf = async (name: string) =>
    ((await node(name)).spec.taints ?? []).filter(({ key }) => key === 'site');

  async function write(method: string, path: string, body?: object) {
    const answer = await cluster.request(method, path, body);
    expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
  }

  function addPool(name: string, spec: object) {
    const type = { apiVersion: 'apps.openyurt.io/v1beta2', kind: 'NodePool' };
    return write('POST', pools, { ...type, metadata: { name }, spec });
  }

  function addNode(name: string, labels: object, taints: object[] = []) {
    return write('POST', '/api/v1/nodes', { metadata: { name, labels }, spec: { taints } });
  }

  it('counts a pool’s nodes, and keeps the status that others write', async () => {
    await addPool('porto', {});
    await addNode('porto-b', { [poolLabel]: 'porto' });
    await addNode('porto-a', { 'apps.openyurt.io/desired-nodepool': 'porto' });
    const nodes = ['porto-a', 'porto-b'];
    await expect
      .poll(() => statusOf('porto'))
      .toEqual({ nodes, readyNodeNum: 0, unreadyNodeNum: 2 });
    await expect.poll(() => labelsOf('porto-a')).toHaveProperty([poolLabel], 'porto');

    await write('PATCH', `${pools}/porto/status`, { status: { leaderNum: 1 } });
    const conditions = [{ type: 'Ready', status: 'True' }];
    await write('PATCH', '/api/v1/nodes/porto-a/status', { status: { conditions } });
    await write('DELETE', '/api/v1/nodes/porto-b');
    await expect
      .poll(() => statusOf('porto'))
      .toEqual({ nodes: ['porto-a'], readyNodeNum: 1, unreadyNodeNum: 0, leaderNum: 1 });
  });

  it('puts labels, annotations and taints on nodes, repairs drift, and takes them off', async () => {
    const attributes = {
      labels: { tier: 'shop' },
      annotations: { note: 'x' },
      taints: [siteTaint],
    };
    await addPool('osaka', { ...attributes, hostNetwork: true });
    await addNode('osaka-a', { [poolLabel]: 'osaka', own: 'yes' });
    await expect.poll(() => siteTaintsOf('osaka-a')).toEqual([siteTaint]);
    const { metadata } = await node('osaka-a');
    const hostNetwork = { 'nodepool.openyurt.io/hostnetwork': 'true' };
    expect(metadata.labels).toMatchObject({ tier: 'shop', ...hostNetwork });
    expect(JSON.parse(metadata.annotations[record])).toMatchObject(attributes);

    const drift = { metadata: { labels: { tier: 'edited' } }, spec: { taints: [] } };
    await write('PATCH', '/api/v1/nodes/osaka-a', drift);
    await expect.poll(() => labelsOf('osaka-a')).toHaveProperty('tier', 'shop');
    expect(await siteTaintsOf('osaka-a')).toEqual([siteTaint]);

    await write('PATCH', `${pools}/osaka`, { spec: { labels: null } });
    await expect.poll(() => labelsOf('osaka-a')).not.toHaveProperty('tier');

    await write('PATCH', '/api/v1/nodes/osaka-a', { metadata: { labels: { [poolLabel]: null } } });
    await expect.poll(() => labelsOf('osaka-a')).toEqual({ own: 'yes' });
    expect(await siteTaintsOf('osaka-a')).toEqual([]);
    expect((await node('osaka-a')).metadata.annotations).toBeUndefined();
  });

  it('lets a node join that already has the pool’s taint', async () => {
    await addPool('quito', { labels: { tier: 'shop' }, taints: [siteTaint] });
    await addNode('quito-a', { [poolLabel]: 'quito' }, [{ ...siteTaint, value: 'own' }]);
    await expect.poll(() => labelsOf('quito-a')).toHaveProperty('tier', 'shop');
    expect(await siteTaintsOf('quito-a')).toEqual([{ ...siteTaint, value: 'own' }]);
  });

  it('gives nodes the first of two taints with one key and effect', async () => {
    await addPool('lima', { taints: [siteTaint, { ...siteTaint, value: 'second' }] });
    await addNode('lima-a', { [poolLabel]: 'lima' });
    await expect.poll(() => siteTaintsOf('lima-a')).toEqual([siteTaint]);
  });

  it('names the field of a pool that no node could take, and still counts its nodes', async () => {
    await addNode('leeds-a', { [poolLabel]: 'leeds' });
    await addPool('leeds', { labels: { tier: 'not a value' } });
    const events = () => read('/api/v1/events?fieldSelector=involvedObject.name=leeds');
    await expect
      .poll(async () => (await events()).items)
      .toMatchObject([{ type: 'Warning', message: expect.stringContaining('spec.labels.tier') }]);
    expect(await statusOf('leeds')).toMatchObject({ nodes: ['leeds-a'] });
    expect(await labelsOf('leeds-a')).toEqual({ [poolLabel]: 'leeds' });
  });

  it('writes nothing after a restart', async () => {
    await controller.current.idle();
    const before = await writesTo(cluster, ['nodes', 'nodepools']);
    await controller.restart();
    await expect
      .poll(async () => (await controller.current.probe('/metrics')).text())
      .toMatch(
        /^controller_runtime_reconcile_total\{controller="nodepool",result="success"\} [5-9]/m,
      );
    expect(await writesTo(cluster, ['nodes', 'nodepools'])).toBe(before);
  });
});
