import { createScope, render } from '@yurt-toolkit/core/kinds';
import { describe, expect, it } from 'vitest';
import { check } from '../../packages/core/src/testing/index.js';
import {
  alphaSet,
  betaSet,
  daemon,
  deployments,
  nodePool,
  overrider,
  patching,
  podSpecPointer,
  statefulSets,
  textOf,
  topologyPool,
} from '../../packages/core/src/testing/workloads.js';
import { lacksCluster } from '../harness/binaries.js';
import { useCluster } from '../harness/use-cluster.js';

const target = { openyurt: 'embedded', kubernetes: 34 } as const;
const taints = [{ key: 'outdoor', effect: 'PreferNoSchedule' }];
const pools = [nodePool('east', {}, { taints }), nodePool('west')];
const claim = {
  metadata: { name: 'data' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
};

function workloadsOf(resource, ...others) {
  const scope = createScope([...pools, ...others].map((other) => ({ resource: other, target })));
  return render(resource, scope, target).objects.map(({ object }) => object);
}

function errorsIn(...resources) {
  return check(textOf(...pools, ...resources), target).filter(
    ({ severity }) => severity === 'error',
  );
}

describe.skipIf(lacksCluster())('rendered workloads on a real API server', () => {
  const cluster = useCluster();

  function create(items, ...flags) {
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
    return cluster.kubectl(
      ['create', '--validate=strict', '-o', 'name', '-f', '-', ...flags],
      list,
    );
  }

  it.each([
    ['Deployments', deployments()],
    ['StatefulSets', statefulSets({}, { volumeClaimTemplates: [claim] })],
  ])('accepts the %s of every kind', async (_, template) => {
    const env = [{ name: 'SITE', value: '{{nodepool-name}}' }];
    const tweaks = [patching(['east'], ['add', `${podSpecPointer}/containers/0/env`, env])];
    const patch = {
      spec: { template: { spec: { containers: [{ name: 'log', image: 'vector' }] } } },
    };
    const topology = [
      topologyPool('east', { patch, tolerations: [{ key: 'a' }] }),
      { name: 'west' },
    ];
    const inputs = [
      [betaSet({ template, tweaks })],
      [alphaSet(topology, template)],
      [{ ...alphaSet(topology, template), kind: 'UnitedDeployment' }],
      [daemon(template), overrider('YurtAppDaemon', [{ pools: ['*'], items: [{ replicas: 2 }] }])],
    ];
    const workloads = inputs.flatMap((input) => workloadsOf(...input));
    expect(workloads).toHaveLength(8);
    const { stdout, stderr } = await create(workloads, '--dry-run=server');
    expect(stderr).toBe('');
    expect(stdout.trim().split('\n')).toHaveLength(8);
  });

  it.each([
    ['add', '/spec/strategy/type', 'Recreate'],
    ['add', '/spec/strategy', { type: 'Recreate', rollingUpdate: { maxSurge: 1 } }],
    ['replace', '/spec/template/metadata/labels', { app: 'web', site: '{{nodepool-name}}' }],
    ['replace', '/spec/template/metadata/labels', { site: '{{nodepool-name}}' }],
    ['add', '/metadata/labels/site', '-{{nodepool-name}}'],
    ['remove', `${podSpecPointer}/containers/0`, undefined],
    ['add', `${podSpecPointer}/containers/0/resources/limits`, { cpu: 1 }],
  ])('gives our verdict on the patch %s %s %j', async (...patch) => {
    const set = betaSet({ tweaks: [patching(['east'], patch)] });
    const { status } = await create(workloadsOf(set), '--dry-run=server');
    expect(errorsIn(set).length).toBe(status);
  });

  it('makes pods for a StatefulSet with the longest name that we accept, and none past it', async () => {
    const named = (length) =>
      betaSet({ name: 'a'.repeat(length), choice: { pools: ['east'] }, template: statefulSets() });
    expect(errorsIn(named(41))).toEqual([]);
    expect(errorsIn(named(43))).toHaveLength(1);
    const [fits, tooLong] = [...workloadsOf(named(41)), ...workloadsOf(named(43))];
    cluster.startControllerManager('statefulset');
    expect((await create([fits, tooLong])).stderr).toBe('');
    const listed = async (plural) =>
      (await cluster.request('GET', `/api/v1/namespaces/default/${plural}`)).body.items;
    const podNames = async () => (await listed('pods')).map(({ metadata }) => metadata.name);
    const failures = async () =>
      (await listed('events'))
        .filter(({ reason }) => reason === 'FailedCreate')
        .map(({ involvedObject }) => involvedObject.name);
    await expect.poll(failures).toContain(tooLong.metadata.name);
    await expect.poll(podNames).toEqual([`${fits.metadata.name}-0`]);
  });
});
