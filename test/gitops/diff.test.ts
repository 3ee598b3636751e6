import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lacks } from '../harness/binaries.js';
import { folderWith, projectRoot, yurt } from '../harness/plugin.js';
import type { RunOptions } from '../harness/process.js';
import { findKustomize } from '../harness/tools.js';

const metadata = { labels: { app: 'web' } };
const selector = { matchLabels: metadata.labels };
const template = (container: object = {}) => ({
  metadata,
  spec: {
    selector,
    template: { metadata, spec: { containers: [{ name: 'web', image: 'web:1', ...container }] } },
  },
});
const shops = { nodepoolSelector: { matchLabels: { site: 'shop' } } };

function set(workloadTweaks: object[] = [], choice: object = shops, container?: object) {
  const workload = {
    workloadTemplate: { deploymentTemplate: template(container) },
    workloadTweaks,
  };
  const type = { apiVersion: 'apps.openyurt.io/v1beta1', kind: 'YurtAppSet' };
  return { ...type, metadata: { name: 'web' }, spec: { ...choice, workload } };
}

function alphaSet(replicas: number) {
  const pools = ['a', 'b'].map((name) => ({
    name,
    replicas: name === 'a' ? replicas : 1,
    nodeSelectorTerm: {
      matchExpressions: [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: [name] }],
    },
  }));
  const spec = {
    selector,
    workloadTemplate: { deploymentTemplate: template() },
    topology: { pools },
  };
  return { ...set(), apiVersion: 'apps.openyurt.io/v1alpha1', spec };
}

function pool(name: string, site = 'shop') {
  const type = { apiVersion: 'apps.openyurt.io/v1beta2', kind: 'NodePool' };
  return { ...type, metadata: { name, labels: { site } }, spec: { type: 'Edge' } };
}

const textOf = (objects: object[]) => objects.map((one) => JSON.stringify(one)).join('\n---\n');
const [a, b, c] = [pool('a'), pool('b'), pool('c')];
const scale = (name: string, replicas: unknown) => ({ pools: [name], tweaks: { replicas } });

function diff(args: string, options: RunOptions) {
  const env = { KUBECONFIG: join(options.cwd!, 'absent'), ...options.env };
  return yurt(['diff', ...args.split(' ').filter(Boolean)], { ...options, env });
}

function compare(old: object[] | string, next: object[] | string, flags = '') {
  const [before, after] = [old, next].map((side) => (Array.isArray(side) ? textOf(side) : side));
  const cwd = folderWith({ 'old.yaml': before!, 'new.yaml': after! });
  return diff(`--from old.yaml -f new.yaml ${flags}`, { cwd });
}

function changesIn({ stdout, stderr }: { stdout: string; stderr: string }): string {
  expect(stdout, stderr).not.toBe('');
  const pools: Record<string, string>[] = JSON.parse(stdout).pools;
  return pools
    .map(({ environment, pool, change }) => [environment, pool, change].join(' ').trim())
    .sort()
    .join(', ');
}

const named = { pools: ['a', 'b'] };

describe.each(['text', 'markdown', 'json'])('as %s', (format) => {
  function withClaims<T extends object>(resource: T, whenDeleted = 'Retain'): T {
    const { spec } = template();
    const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const statefulSetTemplate = {
      metadata,
      spec: {
        ...spec,
        serviceName: 'web',
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
        persistentVolumeClaimRetentionPolicy: { whenDeleted },
      },
    };
    const swap = (key: string, value: unknown) =>
      key === 'workloadTemplate' ? { statefulSetTemplate } : value;
    return JSON.parse(JSON.stringify(resource, swap));
  }
  const said = async (old: object[], next: object[]) =>
    (await compare(old, next, `-o ${format} --openyurt-version embedded`)).stdout;

  test('it says when claims are deleted, and only then', async () => {
    const fewer = set([], { pools: ['a'] });
    const lost = await said([withClaims(set([], named), 'Delete')], [withClaims(fewer, 'Delete')]);
    expect(lost).toMatch(/Volume claims are deleted in 1 pool[^]*--allow-removal/);
    expect(await said([withClaims(set([], named))], [withClaims(fewer)])).not.toContain('claims');
  });

  test('it says when a renamed set, or an upgrade, gets new claims', async () => {
    const replaced = 'Volume claims are replaced by new, empty ones in 2 pools';
    const db = withClaims(set([], named));
    expect(await said([db], [{ ...db, metadata: { name: 'db' } }])).toContain(replaced);
    const cwd = folderWith({
      'old/.yurt.yaml': 'openyurtVersion: "1.4"',
      'old/db.yaml': textOf([withClaims(alphaSet(1))]),
      'new/.yurt.yaml': 'openyurtVersion: "1.7"',
      'new/db.yaml': textOf([db]),
    });
    expect((await diff(`--from old new -o ${format}`, { cwd })).stdout).toContain(replaced);
  });

  test('it says that apply does not delete what has left the files', async () => {
    const output = await said([a, b, set()], [a, set()]);
    expect(output).toMatch(/apply does not delete what is not in these files: .{1,2}NodePool b/);
  });
});

test.each<[string, object[], object[], string, string]>([
  ['a tweak', [set(), a, b], [set([scale('a', 3)]), a, b], 'auto', 'a restart, b restart'],
  ['a tweak', [set(), a, b], [set([scale('a', 3)]), a, b], 'embedded', 'a scale, b none'],
  [
    'a variable',
    [set([scale('a', '${N}')]), a, b],
    [set([scale('a', 2)]), a, b],
    'embedded',
    'a scale, b none',
  ],
  ['a v1alpha1 pool', [alphaSet(1)], [alphaSet(2)], '1.4', 'a scale, b none'],
  ['a v1alpha1 pool', [alphaSet(1)], [alphaSet(2)], '1.6', 'a restart, b restart'],
  [
    'NodePools',
    [set(), a, b],
    [set(), a, pool('b', 'depot'), c],
    'auto',
    'a none, b delete, c create',
  ],
  ['a named NodePool', [set([], named), a, b], [set([], named), a], 'auto', 'a none, b delete'],
  ['a first resource', [], [set(), a], 'auto', 'a create'],
  ['the last resource', [set(), a], [], 'auto', 'a delete'],
  [
    'a migration',
    [alphaSet(1)],
    [set([scale('a', 1), scale('b', 1)], named)],
    '1.6',
    'a none, b none',
  ],
])('%s (%#)', async (_, old, next, target, expected) => {
  const outcome = await compare(old, next, `-o json --openyurt-version ${target}`);
  expect(changesIn(outcome)).toBe(expected);
  expect(outcome.status).toBe(1);
});

test('an export from a cluster is the same as its manifest', async () => {
  const { spec, ...manifest } = set([], named);
  const exported = {
    ...manifest,
    metadata: { name: 'web', namespace: 'default', uid: 'u', generation: 2 },
    spec: { ...spec, revisionHistoryLimit: 10 },
  };
  const cwd = folderWith({ 'new.yaml': textOf([set([], named)]) });
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [exported] });
  expect(await diff('--from - new.yaml', { cwd, input })).toEqual({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect(
    JSON.parse((await diff('--from - new.yaml -o json', { cwd, input })).stdout).pools,
  ).toEqual(['a', 'b'].map((pool) => ({ resource: 'YurtAppSet/web', pool, change: 'none' })));
});

test('the text leads with the outcome, and groups pools', async () => {
  const fleet = Array.from({ length: 301 }, (_, index) => pool(`p${index}`));
  const own = {
    pools: ['p0'],
    tweaks: { containerImages: [{ name: 'web', targetImage: 'web:0' }] },
  };
  const cwd = folderWith({
    'pools.yaml': textOf(fleet),
    'old.yaml': textOf([set([own])]),
    'new.yaml': textOf([set([own, scale('p0', 2)], shops, { image: 'web:2' })]),
  });
  const args = '--from old.yaml new.yaml --openyurt-version embedded';
  const { stdout } = await diff(`${args} --nodepools pools.yaml`, { cwd });
  expect(stdout).toMatch(/^300 pools restart, 1 scales\.\n/);
  expect(stdout.match(/^ {2}restart .*/gm)).toEqual([expect.stringMatching(/p10 and 290 more$/)]);
  expect((await diff(args, { cwd })).stderr).toContain('--nodepools');
});

test('several workloads in one pool are counted as workloads', async () => {
  const sets = [set([]), { ...set([]), metadata: { name: 'till' } }];
  const { stdout } = await compare(
    textOf([...sets, pool('a')]),
    textOf([...sets, pool('a'), pool('c')]),
  );
  expect(stdout).toMatch(/^2 workloads are created, in 1 pool\.\n/);
});

test('a changed Secret is named where pods read it at their start and stay', async () => {
  const secret = (pin) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'keys' },
    stringData: { pin },
  });
  const input = (pin, image) =>
    textOf([secret(pin), set([], named, { image, envFrom: [{ secretRef: { name: 'keys' } }] })]);
  const { stdout } = await compare(input('old-pin', 'web:1'), input('new-pin', 'web:1'));
  expect(stdout).toMatch(
    /Secret keys will not reach .* in 2 pools.*rollout restart deployment -l /,
  );
  expect(stdout).not.toContain('-pin');
  const restarting = await compare(input('old-pin', 'web:1'), input('new-pin', 'web:2'));
  expect(restarting.stdout).not.toContain('will not reach');
});

test('an illegal update is reported with the diff', async () => {
  const old = textOf([set([], named), pool('a'), b]);
  const next = old.replaceAll('"app":"web"', '"app":"shop"').replace('Edge', 'Cloud');
  const outcome = await compare(old, next, '-o json');
  expect(outcome.status).toBe(2);
  expect(changesIn(outcome)).toBe('a restart, b restart');
  expect(JSON.parse(outcome.stdout).illegalUpdates).toMatchObject([
    { file: 'new.yaml', line: 1, rule: 'immutable-workload-field' },
    { file: 'new.yaml', line: 3, rule: 'immutable-field' },
  ]);
});

test('errors stop the diff only on the new side', async () => {
  const right = textOf([set([], named)]);
  const unselected = right.replace('"matchLabels":{"app":"web"}', '"matchLabels":{"app":"x"}');
  expect((await compare(unselected, right)).status).toBe(1);
  expect(await compare('kind: [', right)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^2 pools are created/),
    stderr: expect.stringContaining('old.yaml:1'),
  });
  for (const [wrong, flags] of [
    [unselected, ''],
    ['kind: [', '--validate=ignore'],
  ]) {
    expect(await compare(right, wrong!, flags)).toMatchObject({ status: 2, stdout: '' });
  }
  expect((await diff('--from absent.yaml -', { cwd: folderWith(), input: right })).status).toBe(2);
});

test('a resource that moves to another folder does not change', async () => {
  const [web, pools] = [textOf([set()]), textOf([a])];
  const cwd = folderWith({
    'x/apps/a.yaml': web,
    'x/pools.yaml': pools,
    'y/sets/b.yaml': web,
    'y/pools.yaml': pools,
  });
  const outcome = await diff('-R --from x y -o json', { cwd });
  expect([outcome.status, changesIn(outcome)]).toEqual([0, 'a none']);
});

test('environments that share a folder stay apart', async () => {
  const [before, after] = [[], [scale('a', 2)]].map((tweaks) => textOf([set(tweaks), a]));
  const cwd = folderWith({
    'x/prod.yaml': before!,
    'x/staging.yaml': before!,
    'y/prod.yaml': after!,
    'y/staging.yaml': before!,
  });
  expect(changesIn(await diff('--from x y -o json', { cwd }))).toBe(
    'prod.yaml a restart, staging.yaml a none',
  );
});

test('Markdown keeps users’ text inside code, hides Secrets, and fits in a comment', async () => {
  const hostile = '```\n@all <img src=x> `x`';
  const other = (kind: string, name: string, data: object) => ({
    apiVersion: 'v1',
    kind,
    metadata: { name },
    data,
  });
  const many = Array.from({ length: 400 }, (_, index) =>
    other('ConfigMap', `m${index}`, { text: 'é'.repeat(5000) }),
  );
  const { stdout } = await compare(
    [set([], named), other('Secret', 'keys', { key: 'b2xk' })],
    [
      set([], named, { args: [hostile] }),
      other('Secret', 'keys', { key: 'bmV3' }),
      // Only a kind that we do not check can have such a name.
      { ...other('Widget', hostile, {}), apiVersion: 'example.com/v1' },
      ...many,
    ],
    '-o markdown',
  );
  expect(stdout).toMatch(/^### 2 pools restart\.\n/);
  expect(stdout).toMatch(/\*\*\* \(after\)[^]*more did not fit/);
  expect(stdout).not.toMatch(/b2xk|bmV3/);
  expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
  const prose = stdout
    .replace(/^(`{3,})diff\n[^]*?^ {0,3}\1`*$/gm, '')
    .replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  expect(stdout).toContain('<img');
  expect(prose).not.toMatch(/@all|<img|`/);
});

const kustomize = findKustomize();

describe.skipIf(lacks(kustomize, 'kustomize'))('in the example repository', () => {
  function checkouts(file: string, from: string, to: string) {
    const cwd = folderWith();
    for (const side of ['old', 'new']) {
      cpSync(join(projectRoot, 'examples/gitops'), join(cwd, side), { recursive: true });
    }
    const path = join(cwd, 'new', file);
    writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
    return { cwd, env: { PATH: `${dirname(kustomize!)}${delimiter}${process.env.PATH}` } };
  }

  test('a generated ConfigMap restarts the pools of its own environment', async () => {
    const options = checkouts('overlays/staging/kustomization.yaml', 'debug', 'trace');
    const all = changesIn(await diff('-R --from old new -o json', options));
    expect(all.match(/\S+ \w+ restart/g)).toEqual([
      'overlays/staging flagship restart',
      'overlays/staging lab restart',
    ]);
    expect(all).toContain('overlays/production flagship none');
    const one = await diff('--from old/overlays/staging -k new/overlays/staging -o json', options);
    expect(changesIn(one)).toBe('flagship restart, lab restart');
  });

  test('an illegal update is shown in its file, and a new environment is created', async () => {
    const options = checkouts('overlays/production/pools.yaml', 'Edge', 'Cloud');
    for (const path of ['overlays/staging', 'clusters/staging'])
      rmSync(join(options.cwd, 'old', path), { recursive: true });
    const outcome = await diff('-R --from old new -o json', options);
    expect(changesIn(outcome)).toContain(
      'overlays/staging flagship create, overlays/staging lab create',
    );
    expect(JSON.parse(outcome.stdout).illegalUpdates).toMatchObject([
      { file: 'new/overlays/production/pools.yaml', line: 9 },
    ]);
  });

  test('without kustomize it does not claim that nothing changes', async () => {
    const { cwd } = checkouts('base/checkout.yaml', '2.4.0', '2.6.0');
    expect(await diff('-R --from old new', { cwd, env: { PATH: '' } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('neither kustomize nor kubectl'),
    });
  });
});

test('a faulty .yurt.yaml in the old version gives way to the new one', async () => {
  const cwd = folderWith({
    'old/.yurt.yaml': 'openyurt: embedded\n',
    'old/set.yaml': textOf([set([], named)]),
    'new/.yurt.yaml': 'openyurtVersion: embedded\n',
    'new/set.yaml': textOf([set([scale('a', 3)], named)]),
  });
  const outcome = await diff('--from old new -o json', { cwd });
  expect(changesIn(outcome)).toBe('a scale, b none');
  expect(outcome.stderr).toContain('Cannot use old/.yurt.yaml');
});

test('the lead does not say that no pool changes, where the pools are not known', async () => {
  const { stdout, stderr } = await compare([set()], [set([], shops, { image: 'web:2' })]);
  expect(stdout).toMatch(/^It is not known which pools change\./);
  expect(stderr).toContain('--nodepools');
});

test('an export does not hide a change to the manifest beside it', async () => {
  const old = set([], named);
  const exported = { ...old, metadata: { name: 'web', uid: '6f1c' } };
  const next = set([], named, { image: 'web:2' });
  const outcome = await compare([old, exported], [next, exported], '-o json');
  expect(changesIn(outcome)).toBe('a restart, b restart');
});

test("does not say that no pool changes when one of Flux's variables does", async () => {
  const web = set([], named, { image: 'web:${TAG}' });
  const values = (data: object) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'values' },
    data,
  });
  const old = [web, values({ TAG: '1' })];
  const { stdout, stderr } = await compare(old, [web, values({ TAG: '2' })]);
  expect(stdout).toContain('It is not known which pools change.');
  expect(stderr).toContain('A variable in "YurtAppSet web" gets a new value');
  const other = await compare(old, [web, values({ TAG: '1', OTHER: '2' })]);
  expect(other.stdout).toContain("No pool's workload changes.");
});
