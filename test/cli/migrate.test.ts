import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  alphaSet,
  daemon,
  nodePool,
  overrider,
  textOf,
  topologyPool,
} from '../../packages/core/src/testing/workloads.js';
import { folderWith, yurt } from '../harness/plugin.js';

const entries = (replicas: number) => [{ pools: ['east'], items: [{ replicas }] }];
const sites = (replicas = 3) => textOf(overrider('YurtAppDaemon', entries(replicas)));

function project(files: Record<string, string | Buffer>) {
  const cwd = folderWith(files);
  return {
    cwd,
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
    migrate: (args: string, input?: string) =>
      yurt(['migrate', ...args.split(' ')], { cwd, input }),
  };
}

const before = `# Licence

apiVersion: v1
kind: Service
metadata:   {name: 'web'} # untouched
---
apiVersion: apps.openyurt.io/v1alpha1 # version
kind: YurtAppSet
metadata:
  name: "web"
spec:
  # whose pods
  selector: {matchLabels: {app: web}}
  workloadTemplate:
    deploymentTemplate:
      metadata:
        labels: &labels {app: web}
      spec:
        template:
          metadata:
            labels: *labels
          spec:
            containers:
            - name: web
              image: 'nginx:1' # pinned
              args:
              - |
                # text
              # resources: {}
  # where
  topology:
    pools:
    # the canary
    - name: east
      nodeSelectorTerm:
        matchExpressions:
        - {key: apps.openyurt.io/nodepool, operator: In, values: [east]}
      replicas: 2 # two
      tolerations:
      - operator: Exists # any taint
`;

const after = `# Licence

apiVersion: v1
kind: Service
metadata:   {name: 'web'} # untouched
---
apiVersion: apps.openyurt.io/v1beta1 # version
kind: YurtAppSet
metadata:
  name: "web"
spec:
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          labels: &labels {app: web}
        spec:
          # whose pods
          selector: {matchLabels: {app: web}}
          template:
            metadata:
              labels: *labels
            spec:
              containers:
              - name: web
                image: 'nginx:1' # pinned
                args:
                - |
                  # text
                imagePullPolicy: Always
                # resources: {}
    workloadTweaks:
    # the canary
    - pools:
      - east
      tweaks:
        replicas: 2 # two
        patches:
        - operation: add
          path: /spec/template/spec/tolerations
          value:
          - operator: Exists # any taint
  # where
  pools:
  - east
`;

describe('migrate', () => {
  it('prints the result and reports on stderr, from a file or stdin', async () => {
    const { migrate, read } = project({ 'a.yaml': before });
    const { status, stdout, stderr } = await migrate('--to 1.7 a.yaml');
    expect([status, stdout, read('a.yaml')]).toEqual([0, after, before]);
    expect(stderr).toMatch(/^a.yaml:7: migrated: YurtAppSet "web"[^]*replaces the workloads/);
    expect(await migrate('--to v1.7.0 -f -', after)).toMatchObject({ status: 0, stdout: after });
  });

  it('writes in the encoding, line ends and mode that a file had', async () => {
    const bytes = (text: string) =>
      Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
    const { cwd, migrate } = project({ 'a.yaml': bytes(before), 'b.yaml': after });
    chmodSync(join(cwd, 'a.yaml'), 0o640);
    const stats = () => ['a.yaml', 'b.yaml'].map((name) => statSync(join(cwd, name)));
    const [a, b] = stats();
    expect(await migrate('--to 1.7 --write .')).toMatchObject({ status: 0, stdout: '' });
    expect(readFileSync(join(cwd, 'a.yaml'))).toEqual(bytes(after));
    expect(stats()).toMatchObject([{ mode: a.mode }, { ino: b.ino, mtimeMs: b.mtimeMs }]);
  });

  it('keeps a JSON List JSON, without its overrider', async () => {
    const items = [overrider('YurtAppDaemon', entries(3)), daemon()];
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, undefined, 4);
    const { stdout } = await project({ 'a.json': list }).migrate('--to 1.7 a.json');
    expect(JSON.stringify(JSON.parse(stdout), undefined, 4)).toBe(stdout);
    expect(JSON.parse(stdout).items).toMatchObject([
      { kind: 'YurtAppSet', spec: { workload: { workloadTweaks: [{ pools: ['east'] }] } } },
    ]);
  });

  it("gives each environment's daemon its own overrider and pools", async () => {
    const taints = [{ key: 'edge', effect: 'NoSchedule' }];
    const { migrate, read } = project({
      'prod/daemon.yaml': textOf(daemon(), nodePool('east', {}, { taints })),
      'prod/sites.yaml': `# by site\n${sites(9)}`,
      'staging/daemon.yaml': textOf(daemon(), nodePool('east')),
    });
    const { status, stderr } = await migrate('--to 1.7 --write -R .');
    expect([status, stderr]).toEqual([0, expect.stringContaining('prod/sites.yaml: It held only')]);
    expect(read('prod/daemon.yaml')).toMatch(/# by site[^]*key: edge[^]*replicas: 9/);
    expect(read('prod/sites.yaml')).toMatch(/^#.*\n$/);
    expect(read('staging/daemon.yaml')).not.toContain('workloadTweaks');
  });

  it('keeps an overrider whose subject could not be saved', async () => {
    const latin1 = Buffer.from(`# \xe9\n${textOf(daemon())}`, 'latin1');
    const { migrate, read } = project({ 'a.yaml': sites(), 'b.yaml': latin1 });
    expect((await migrate('--to 1.7 --write .')).status).toBe(2);
    expect(read('a.yaml')).toBe(sites());
  });

  it('leaves a refused resource, migrates its neighbours and exits with 1', async () => {
    const set = textOf(alphaSet([topologyPool('east', { nodeSelectorTerm: {} })]));
    const { migrate, read } = project({ 'a.yaml': `${set}---\n${textOf(nodePool('east'))}` });
    const { status, stderr } = await migrate('--to 1.7 --write a.yaml');
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^a.yaml:\d+:\d+: error: .*\[cannot-migrate\]/),
    ]);
    expect(read('a.yaml')).toBe(
      `${set}---\n${textOf(nodePool('east')).replace('v1beta1', 'v1beta2')}`,
    );
  });

  it('touches no kustomize patch, nor the base that one is written for', async () => {
    const files = {
      'base/kustomization.yaml': 'resources: [set.yaml, pool.yaml]\n',
      'base/set.yaml': textOf(alphaSet()),
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{path: patch.yaml}]\n',
      'prod/patch.yaml': textOf({ ...alphaSet(), spec: { revisionHistoryLimit: 1 } }),
    };
    const { migrate, read } = project({
      ...files,
      'base/pool.yaml': textOf(nodePool('east')),
      '.git/HEAD': '',
    });
    const { status, stderr } = await migrate('--to 1.7 --write -R .');
    expect([status, stderr]).toEqual([1, expect.stringContaining('patch in "prod/patch.yaml"')]);
    expect(Object.keys(files).map(read)).toEqual(Object.values(files));
    expect(read('base/pool.yaml')).toContain('v1beta2');
  });

  it.each(['--to auto a.yaml', '--to 1.7 -k .', '--to 1.7 a.yaml absent.yaml'])(
    'refuses %s',
    async (args) => {
      expect(await project({ 'a.yaml': before }).migrate(args)).toMatchObject({
        status: 2,
        stdout: '',
      });
    },
  );
});

it('migrates a daemon whose name a set has only in another environment', async () => {
  const { migrate, read } = project({
    'staging/web.yaml': textOf(alphaSet()),
    'prod/web.yaml': textOf(daemon()),
    'prod/old/web.yaml': textOf(alphaSet()),
  });
  expect((await migrate('--to 1.7 -R prod')).stderr).toContain('would overwrite');
  expect((await migrate('--to 1.7 --write staging prod')).status).toBe(0);
  expect(read('prod/web.yaml')).toContain('kind: YurtAppSet');
});
