// The caps on memory and time are guards, far above what these runs take: they measure no speed.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { limits } from '@yurt-toolkit/core/model';
import { afterAll, describe, expect, test } from 'vitest';
import {
  betaSet,
  daemon,
  deployments,
  nodePool,
  overrider,
  patching,
} from '../../packages/core/src/testing/workloads.js';
import { folderWith, pluginBundle, projectRoot } from '../harness/plugin.js';
import type { RunOptions } from '../harness/process.js';
import { Resident } from '../harness/resident.js';
import { pool } from './manifests.js';

let plugin: Resident | undefined;
afterAll(() => plugin?.stop());

async function capped(args: string[], options: RunOptions = {}) {
  if (!plugin?.canRunAgain) plugin = new Resident(pluginBundle, ['--max-old-space-size=384']);
  const timeCap = setTimeout(() => void plugin?.stop(), 120_000);
  const env = { NO_COLOR: '1' };
  return plugin
    .run(args, { cwd: projectRoot, env, ...options })
    .finally(() => clearTimeout(timeCap));
}

const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));
const lines = (length: number, make: (index: number) => string) => times(length, make).join('');
const json = (...objects: object[]) => objects.map((each) => JSON.stringify(each)).join('\n');

const list = (items: object[]) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });

const aliases = (levels: number) =>
  `${pool()}a0: &a0 x\n${lines(levels, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`)}`;
const labelPatches = (length: number, value = 'v') => {
  const add = (n: number) => ['add', `/spec/template/metadata/labels/k${n}`, value];
  return json(betaSet({ tweaks: [patching(['east'], ...times(length, add))] }));
};
const annotated = (entries: string) => pool().replace('spec:', `  annotations:\n${entries}spec:`);

describe('input past a limit is refused', () => {
  const deep = `${pool()}a: ${'['.repeat(1_000_000)}`;

  test.each([
    ['a long document', () => `${pool()}# ${'a'.repeat(limits.documentCharacters)}`, 'characters'],
    [
      'a long item of a List',
      () => list([nodePool('a'.repeat(limits.documentCharacters))]),
      'characters',
    ],
    ['a long list of short values', () => `${pool()}a: [${'1,'.repeat(1_900_000)}]`, 'more values'],
    ['many documents', () => '{}'.repeat(20_000_000), 'more documents than the limit'],
    ['deep nesting', () => deep, 'limit of 100 levels'],
    ['aliases of aliases', () => aliases(30), 'aliases expand past the limit'],
    ['many documents with such aliases', () => `${aliases(6)}---\n`.repeat(500), 'aliases expand'],
    ['many patches', () => labelPatches(limits.patchesPerResource + 1), 'the limit is 10000'],
  ])('%s', async (_, input, cause) => {
    const { status, stderr } = await capped(['validate', '-'], { input: input() });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(cause) });
  });

  test.each([['default'], ['render'], ['migrate', '--to=1.7'], ['diff', '--from=old.yaml']])(
    'by %s too',
    async (...command) => {
      const cwd = folderWith({ 'a.yaml': deep, 'old.yaml': pool() });
      expect(await capped([...command, '-f', 'a.yaml'], { cwd })).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining('a.yaml:1: A document is nested deeper'),
      });
    },
  );

  test.skipIf(process.platform === 'win32')('a file that never ends', async () => {
    const { status, stderr } = await capped(['validate', '/dev/zero']);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('64 MiB') });
  });

  test.skipIf(process.platform === 'win32')('settings that never end', async () => {
    const cwd = folderWith({ 'a.yaml': pool() });
    symlinkSync('/dev/zero', join(cwd, '.yurt.yaml'));
    const { status, stderr } = await capped(['validate', '.'], { cwd });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining('a device') });
  });

  test.skipIf(process.platform === 'win32')('links that lead to each other', async () => {
    const cwd = folderWith();
    symlinkSync('a.yaml', join(cwd, 'b.yaml'));
    symlinkSync('b.yaml', join(cwd, 'a.yaml'));
    const { status, stderr } = await capped(['validate', '.'], { cwd });
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: expect.stringContaining('leads back'),
    });
  });
});

describe('large input within the limits is judged', () => {
  const names = (prefix: string) => times(10_000, (n) => `${prefix}-${n}`);
  const long = (letter: string) => letter.repeat(500_000);
  const lastListed = 'more faults than the limit of 10000';

  test.each([
    [
      'a List that is longer than a document may be',
      () =>
        list(times(3000, (n) => nodePool(`p${n}`, {}, { annotations: { a: 'b'.repeat(2000) } }))),
      'Checked 3000 resources',
    ],
    ['the most patches', () => labelPatches(limits.patchesPerResource), 'no problems'],
    [
      'the most patches, all wrong',
      () => labelPatches(limits.patchesPerResource, '-'),
      '100 errors',
    ],
    [
      'an entry for each of many pools',
      () => {
        const entries = names('shop').map((name) => ({ pools: [name], items: [{ replicas: 2 }] }));
        return json(daemon(), overrider('YurtAppDaemon', entries));
      },
      'Checked 2 resources',
    ],
    [
      'many misspelt pools',
      () => {
        const tweaks = [{ pools: names('shp'), tweaks: { replicas: 1 } }];
        return json(betaSet({ choice: { pools: names('shop') }, tweaks }));
      },
      '10000 warnings',
    ],
    [
      'long names that nearly match',
      () => {
        const template = deployments({ containers: [{ name: long('a'), image: 'web:1' }] });
        const containerImages = [{ name: long('b'), targetImage: 'web:2' }];
        return json(
          betaSet({ template, tweaks: [{ pools: ['east'], tweaks: { containerImages } }] }),
        );
      },
      'has no container called',
    ],
    [
      'many faults among anchors',
      () => annotated(lines(5000, (n) => `    k${n}: &a${n} 1\n`)),
      '5000 errors',
    ],
    [
      'many faults on one line',
      () => json(nodePool('a', Object.fromEntries(times(5000, (n) => [`k${n}`, n])))),
      '5000 errors',
    ],
    [
      'a great many wrong types',
      () => json(nodePool('a', {}, { taints: times(50_000, () => 1) })),
      lastListed,
    ],
    [
      'a great many empty containers',
      () => json(betaSet({ template: deployments({ containers: times(50_000, () => ({})) }) })),
      lastListed,
    ],
    ['an alias inside itself', () => `${pool()}status: &a {b: *a}\n`, 'would never end'],
  ])('%s', async (_, input, expected) => {
    const { stdout, stderr } = await capped(['validate', '-'], { input: input() });
    expect(stderr).toBe('');
    expect(stdout.includes(expected), stdout.slice(-500)).toBe(true);
  });
});
