import { expect, test } from 'vitest';
import { folderWith, yurt } from '../harness/plugin.js';
import { appSet } from '../kustomize/repository.js';

const pool = (metadata: string) =>
  `apiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\nmetadata: ${metadata}\n`;
const [porto, faro] = [pool('{name: porto}'), pool('{name: faro}')];

const render = (pools: string) =>
  yurt(['render', 'set.yaml', '--nodepools', 'pools.yaml'], {
    cwd: folderWith({ 'set.yaml': appSet('porto'), 'pools.yaml': pools }),
  });

test.each([
  ['has no name', `---\n${pool('{labels: {a: b}}')}`, 'has no name'],
  ['has an empty name', `---\n${pool('{name: ""}')}`, 'has no name'],
  ['has only generateName', `---\n${pool('{generateName: a-}')}`, 'has no name'],
  ['has lost its "---"', faro, 'validate'],
  ['has lost its kind', `---\n${faro.replace(/kind.*\n/, '')}`, 'validate'],
  ['has lost its apiVersion', `---\n${faro.replace(/apiV.*\n/, '')}`, 'validate'],
  ['has an unknown version', `---\n${faro.replace('v1beta2', 'v9')}`, 'validate'],
])('--nodepools refuses a pool that %s', async (_, second, cause) => {
  const { status, stdout, stderr } = await render(porto + second);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/pools.yaml:\d+: Cannot take NodePools/);
  expect(stderr).toContain(cause);
});

test('--nodepools says when one pool replaces another', async () => {
  const { status, stderr } = await render(`${porto}---\n${pool('{name: porto, labels: {a: b}}')}`);
  expect(stderr).toContain('gives the NodePool "porto" twice');
  expect(status).toBe(0);
});

test("--nodepools passes over another project's NodePool", async () => {
  const karpenter = faro.replace('apps.openyurt.io/v1beta2', 'karpenter.sh/v1');
  expect(await render(`${porto}---\n${karpenter}`)).toMatchObject({ status: 0, stderr: '' });
});
