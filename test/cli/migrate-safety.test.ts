import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  alphaSet,
  betaSet,
  daemon,
  nodePool,
  overrider,
  statefulSets,
  textOf,
} from '../../packages/core/src/testing/workloads.js';
import { folderWith, yurt } from '../harness/plugin.js';

function project(files: Record<string, string>) {
  const cwd = folderWith(files);
  return {
    cwd,
    texts: () =>
      Object.fromEntries(
        readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]),
      ),
    migrate: (args: string, input?: string) =>
      yurt(['migrate', ...args.split(' ')], { cwd, input }),
  };
}

const daemonNamed = (name: string) => ({ ...daemon(), metadata: { name } });
function overriderOf(name: string) {
  const made = overrider('YurtAppDaemon', [{ pools: ['east'], items: [{ replicas: 88 }] }]);
  return { ...made, metadata: { name }, subject: { ...made.subject, name } };
}

describe('a result that loses something', () => {
  const claim = {
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
  const withClaims = () => statefulSets({}, { volumeClaimTemplates: [claim] });
  const unlabelled = { statefulSetTemplate: { spec: withClaims().statefulSetTemplate.spec } };
  const admin = {
    apiVersion: 'iot.openyurt.io/v1alpha1',
    kind: 'PlatformAdmin',
    metadata: { name: 'a' },
    spec: { version: 'napa', poolName: 'east', serviceType: 'NodePort' },
  };
  const placed = daemon();
  placed.spec.workloadTemplate.deploymentTemplate.spec.template.spec.nodeSelector = { disk: 'ssd' };

  it.each([
    ['new volume claims', '1.7', alphaSet(undefined, withClaims())],
    [
      'new volume claims',
      'embedded',
      { ...alphaSet(undefined, withClaims()), kind: 'UnitedDeployment' },
    ],
    ['new volume claims', '1.4', betaSet({ template: unlabelled })],
    ['No later version has serviceType', '1.7', admin],
    ['so it is left out', '1.7', placed],
  ])('is printed, but written only with the flag: %s, for %s', async (words, to, resource) => {
    const files = { 'a.yaml': textOf(resource) };
    const { migrate, texts } = project(files);
    const refused = await migrate(`--to ${to} --write a.yaml`);
    expect(refused.stderr).toMatch(
      new RegExp(`a.yaml:\\d+:\\d+: error: .*${words}.*--allow-data-loss`),
    );
    expect([refused.status, texts()]).toEqual([1, files]);
    const printed = await migrate(`--to ${to} a.yaml`);
    expect(printed.stderr).toMatch(new RegExp(`warning: .*${words}`));
    expect((await migrate(`--to ${to} --write --allow-data-loss a.yaml`)).status).toBe(0);
    expect(texts()).toEqual({ 'a.yaml': printed.stdout });
    expect(printed.stdout).not.toBe(files['a.yaml']);
  });

  it('is a daemon without the tainted pool that lies beside it', async () => {
    const pool = nodePool('east', {}, { taints: [{ key: 'edge', effect: 'NoSchedule' }] });
    const files = { 'a.yaml': textOf(daemon()), 'pool.yaml': textOf(pool) };
    const { migrate, texts } = project(files);
    const { status, stderr } = await migrate('--to 1.7 --write a.yaml');
    expect([status, stderr, texts()]).toEqual([1, expect.stringContaining('"pool.yaml"'), files]);
    await migrate('--to 1.7 --write a.yaml --nodepools pool.yaml');
    expect(texts()['a.yaml']).toContain('key: edge');
  });

  it('is not one that keeps its StatefulSets', async () => {
    const { migrate } = project({ 'a.yaml': textOf(alphaSet(undefined, withClaims())) });
    const { status, stderr } = await migrate('--to embedded --write a.yaml');
    expect([status, stderr]).toEqual([0, expect.stringContaining('Rewrote 1 file')]);
  });
});

describe('files that overriders tie together', () => {
  const tied = {
    'a.yaml': textOf(daemonNamed('shop'), overriderOf('till')),
    'b.yaml': textOf(daemonNamed('till'), overriderOf('shop'), overriderOf('door')),
    'c.yaml': textOf(daemonNamed('door')),
  };

  it.each(Object.keys(tied))('all stay as they were when %s is read-only', async (name) => {
    const { cwd, migrate, texts } = project({ ...tied, 'pool.yaml': textOf(nodePool('east')) });
    chmodSync(join(cwd, name), 0o444);
    const { status, stderr } = await migrate('--to 1.7 --write .');
    expect([status, stderr]).toEqual([2, expect.stringContaining('a.yaml is left as it was')]);
    expect(texts()).toEqual({ ...tied, 'pool.yaml': expect.stringContaining('v1beta2') });
  });

  it('are all written otherwise', async () => {
    const { migrate, texts } = project(tied);
    expect((await migrate('--to 1.7 --write .')).status).toBe(0);
    const migrated = expect.stringMatching(/kind: YurtAppSet[^]*replicas: 88\n$/);
    expect(Object.values(texts())).toEqual([migrated, migrated, migrated]);
  });

  it.each([
    ['a.yaml', 'Its YurtAppOverrider in "b.yaml" is not in the input'],
    ['a.yaml b.yaml', 'It is also for the subject in "c.yaml"'],
  ])('are not parted by naming only %s', async (names, words) => {
    const subject = textOf(daemonNamed('shop'));
    const files = { 'a.yaml': subject, 'b.yaml': textOf(overriderOf('shop')), 'c.yaml': subject };
    const { migrate, texts } = project(files);
    const { status, stderr } = await migrate(`--to 1.7 --write ${names}`);
    expect([status, stderr, texts()]).toEqual([1, expect.stringContaining(words), files]);
  });

  it('do not hold back a subject whose namesake has the overrider', async () => {
    const subject = daemonNamed('shop');
    const files = { 'a.yaml': textOf(subject), 'b.yaml': textOf(subject, overriderOf('shop')) };
    expect((await project(files).migrate('--to 1.7 --write a.yaml')).status).toBe(0);
  });

  it("do not give one environment's overrider to its namesake in another, unless asked", async () => {
    const subject = textOf(daemonNamed('shop'));
    const files = {
      'shop-prod.yaml': subject,
      'shop-staging.yaml': subject,
      'sites-staging.yaml': textOf(overriderOf('shop')),
    };
    const { migrate, texts } = project(files);
    const { status, stderr } = await migrate('--to 1.7 --write .');
    expect(stderr).toMatch(/shop-prod.yaml.*error: .*also fits .* in "shop-staging.yaml"/);
    expect([status, texts()]).toEqual([1, files]);
    expect((await migrate('--to 1.7 --write --allow-data-loss .')).status).toBe(0);
    expect(Object.values(texts()).filter((text) => text.includes('replicas: 88'))).toHaveLength(2);
  });

  it('do not give an overrider to a subject that is only printed', async () => {
    const files = { 'a.yaml': textOf(overriderOf('shop')) };
    const { migrate, texts } = project(files);
    const { status } = await migrate('--to 1.7 --write a.yaml -f -', textOf(daemonNamed('shop')));
    expect([status, texts()]).toEqual([2, files]);
  });
});
