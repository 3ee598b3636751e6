import { betaSet } from '../../packages/core/src/testing/workloads.js';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { catalogueFiles, component, framework, platformAdmin } from '../controller/edgex.js';
import { folderWith, yurt } from '../harness/plugin.js';

const admin = (name: string, spec = {}) =>
  dump(platformAdmin(name, { nodepools: [name], ...spec }));

async function rendered(files: Record<string, string>, ...flags: string[]) {
  const args = ['render', 'in', '--openyurt-version=embedded', '-o=json', ...flags];
  const { status, stdout, stderr } = await yurt(args, { cwd: folderWith(files) });
  const items = status === 0 ? JSON.parse(stdout).items : [];
  return { status, stderr, names: items.map(({ kind, metadata }) => `${kind} ${metadata.name}`) };
}

test('render prints what PlatformAdmins share once, and takes a framework from another file', async () => {
  const data = { framework: dump({ components: [component('broker', 'mosquitto:2')] }) };
  const { names, stderr } = await rendered({
    'in/a.yaml': admin('a', { components: [{ name: 'broker' }] }),
    'in/b.yaml': admin('b'),
    'in/framework.yaml': dump({ ...framework, data }),
  });
  expect(stderr).not.toContain('warning');
  expect(names).toEqual([...new Set(names)]);
  expect(names.filter((name) => /broker|redis/.test(name))).toEqual([
    'Service broker',
    'YurtAppSet a-broker',
    'Service edgex-redis',
    'YurtAppSet a-edgex-redis',
    'YurtAppSet b-edgex-redis',
  ]);
});

test('render takes other versions from --edgex-catalogue, and says so', async () => {
  const files = { ...catalogueFiles(), 'in/a.yaml': admin('a', { version: 'odesa' }) };
  expect((await rendered(files, '--edgex-catalogue=.', '--pool=a')).names).toEqual([
    'ConfigMap common-variables',
    'Service edgex-redis',
    expect.stringMatching(/^Deployment a-edgex-redis-a-/),
  ]);
  expect(await rendered(files, '--edgex-catalogue=in')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('in is not an EdgeX catalogue'),
  });
  expect(await rendered({ 'in/a.yaml': admin('a', { version: 'levski' }) })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--edgex-catalogue FOLDER'),
  });
});

test('render prints no part of the result when it lacks a catalogue that OpenYurt has', async () => {
  const files = {
    'in/a.yaml': admin('a', { version: 'levski' }),
    'in/b.yaml': dump(betaSet()),
  };
  const { status, stdout, stderr } = await yurt(['render', 'in'], { cwd: folderWith(files) });
  expect(status).toBe(1);
  expect(stdout).toBe('');
  expect(stderr).toMatch(/PlatformAdmin "a" cannot be rendered.*--edgex-catalogue FOLDER/);
});
