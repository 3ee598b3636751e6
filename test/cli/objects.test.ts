import { describe, expect, test } from 'vitest';
import { folderWith, yurt } from '../harness/plugin.js';
import type { RunOptions } from '../harness/process.js';
import { configMap, misindentedSet, misspeltPool, pool } from './manifests.js';

async function items(args: string[], options?: RunOptions) {
  const { status, stdout, stderr } = await yurt([...args, '-o', 'json'], options);
  expect(status, stderr).toBe(0);
  const list = JSON.parse(stdout);
  expect(list).toEqual({ apiVersion: 'v1', kind: 'List', items: expect.any(Array) });
  return list.items;
}

describe('default', () => {
  const daemon = `apiVersion: apps.openyurt.io/v1alpha1
kind: YurtAppDaemon
metadata: {name: cache}
spec:
  selector: {matchLabels: {app: cache}}
  nodepoolSelector: {matchLabels: {site: shop}}
  workloadTemplate:
    deploymentTemplate:
      metadata: {labels: {app: cache}}
      spec:
        selector: {matchLabels: {app: cache}}
        template:
          metadata: {labels: {app: cache}}
          spec: {containers: [{name: redis, image: "redis:7"}]}
`;

  test('gives a YurtAppDaemon its revisionHistoryLimit', async () => {
    const [defaulted] = await items(['default', '-'], { input: daemon });
    expect(defaulted.spec.revisionHistoryLimit).toBe(10);
  });

  test('its own output, as YAML or JSON, comes back unchanged', async () => {
    const expected = await items(['default', 'examples']);
    for (const format of ['yaml', 'json']) {
      const { stdout } = await yurt(['default', 'examples', '-o', format]);
      expect(await items(['default', '-'], { input: stdout })).toEqual(expected);
    }
  });

  test('says that it leaves other kinds out', async () => {
    const { stdout, stderr } = await yurt(['default', '-'], {
      input: `${pool()}---\n${configMap}`,
    });
    expect(stdout).not.toContain('ConfigMap');
    expect(stderr).toBe('Left out 1 object of another kind.\n');
  });

  test('does not drop a field silently when its finding is turned off', async () => {
    const cwd = folderWith({ '.yurt.yaml': 'rules: {unknown-field: off}' });
    const { stderr } = await yurt(['default', '-'], { cwd, input: `${pool()}  colour: red\n` });
    expect(stderr).toMatch(/^warning: <stdin>:1: .*without its unknown fields/);
  });
});

describe('render', () => {
  test("prints each pool's workload, tweaks applied", async () => {
    const workloads = await items([
      'render',
      'examples/storefront.yaml',
      '--nodepools',
      'examples',
    ]);
    const shop = (name: string, replicas: number, image: string) => ({
      kind: 'Deployment',
      spec: {
        replicas,
        template: {
          spec: {
            nodeSelector: { 'apps.openyurt.io/nodepool': name },
            containers: [{ image, env: [{ name: 'CURRENCY' }, { name: 'SHOP', value: name }] }],
          },
        },
      },
    });
    expect(workloads).toMatchObject([
      shop('hamburg', 3, 'nginx:1.27'),
      shop('lyon', 1, 'nginx:1.28'),
    ]);
  });

  test('--pool picks one pool, and names the likely one for a slip', async () => {
    const input = ['render', 'examples/storefront.yaml', 'examples/pools.yaml'];
    expect(await items([...input, '--pool', 'lyon'])).toMatchObject([
      { metadata: { name: expect.stringMatching(/^storefront-lyon-/) } },
    ]);
    const { status, stderr } = await yurt([...input, '--pool', 'lion']);
    expect(status).toBe(2);
    expect(stderr).toContain('Did you mean "lyon"?');
  });

  test('explains a selector that has no pools to match', async () => {
    const { status, stdout, stderr } = await yurt(['render', 'examples/storefront.yaml']);
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
    expect(stderr).toContain('no NodePools to match');
    expect(stderr).toContain('--nodepools');
  });

  test('refuses pools that it cannot read, rather than rendering without them', async () => {
    const args = ['render', 'examples/storefront.yaml', '--nodepools', '-'];
    const { status, stdout, stderr } = await yurt(args, { input: `${pool()}  labels: {\n` });
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toContain('<stdin>:1: Cannot take NodePools');
  });
});

test.each(['default', 'render'])('%s prints nothing for faulty input', async (command) => {
  for (const input of [misindentedSet, misspeltPool('other')]) {
    const { status, stdout, stderr } = await yurt([command, 'examples', '-'], { input });
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/^<stdin>:\d+:\d+: error: /m);
    expect(stderr).toContain('Nothing was printed');
  }
  expect(await yurt([command, 'examples', 'gone.yaml'])).toMatchObject({ status: 2, stdout: '' });
});
