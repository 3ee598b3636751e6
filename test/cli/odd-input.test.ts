import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { describe, expect, test } from 'vitest';
import { betaSet, deployments, patching } from '../../packages/core/src/testing/workloads.js';
import { folderWith, pluginFile, yurt } from '../harness/plugin.js';
import { misspeltPool } from './manifests.js';

const setWith = (annotations: object, tweaks?: object[]) => {
  const template = deployments();
  Object.assign(template.deploymentTemplate.spec.template.metadata, { annotations });
  return JSON.stringify(betaSet({ choice: { pools: ['east'] }, template, tweaks }));
};

describe('text that a terminal would act on', () => {
  const odd = 'a\u001b[2J\u009b\u202e\u2028\n::error::b\n';
  const annotations = { plain: 'a\u202eb', lines: 'a\n\u202eb\n', odd };

  test.each(['render', 'default', 'diff --from=old.json'])(
    'is spelt out by %s',
    async (command) => {
      const cwd = folderWith({ 'a.json': setWith(annotations), 'old.json': setWith({}) });
      const { stdout } = await yurt([...command.split(' '), '-f', 'a.json'], { cwd });
      expect(stdout).toContain('a\\u202eb');
      expect(stdout).not.toMatch(/[^\n -~]/);
    },
  );

  test('keeps its value in YAML', async () => {
    const { stdout } = await yurt(['render', '-'], { input: setWith(annotations) });
    expect(readDocument(stdout).value).toMatchObject({
      spec: { template: { metadata: { annotations } } },
    });
  });

  test("in a missing file's name starts no workflow command", async () => {
    const { status, stderr } = await yurt(['validate', odd]);
    expect(status).toBe(2);
    expect(stderr).not.toMatch(/^::|[^\n -~]/m);
  });
});

test("keys of JavaScript's own are ordinary keys in maps and patch paths", async () => {
  const path = '/spec/template/metadata/annotations';
  const tweak = patching(['east'], ['add', `${path}/toString`, 'b'], ['remove', `${path}/valueOf`]);
  const input = setWith({ constructor: 'a', valueOf: 'c' }, [tweak]);
  const { stdout } = await yurt(['render', '-', '-o=json'], { input });
  const { annotations } = JSON.parse(stdout).items[0].spec.template.metadata;
  expect(Object.entries(annotations)).toEqual([
    ['constructor', 'a'],
    ['toString', 'b'],
  ]);

  const proto = setWith({}, [patching(['east'], ['add', '/metadata/labels/__proto__', 'a'])]);
  const refused = await yurt(['validate', '-', '--openyurt-version=embedded'], { input: proto });
  expect(refused).toMatchObject({ status: 1, stdout: expect.stringContaining('key "__proto__"') });
});

test.each([
  ...['json', 'sarif', 'github', 'junit'].map((format) => [`validate -o ${format} bad.yaml`, 1]),
  ['default a.json', 0],
  ['render -o json a.json', 0],
  ['migrate --to 1.7 a.json', 0],
  ['diff --from old.json -f a.json', 1],
  ['explain yurtappset', 0],
  ['--help', 0],
])('"%s" keeps its status when nothing reads its output', async (command, expected) => {
  const files = { 'a.json': setWith({ a: 'b' }), 'old.json': setWith({}) };
  const cwd = folderWith({ ...files, 'bad.yaml': misspeltPool() });
  const child = spawn(process.execPath, [pluginFile, ...command.split(' ')], { cwd });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect(status, stderr).toBe(expected);
  expect(stderr).not.toMatch(/EPIPE|unexpectedly/);
});
