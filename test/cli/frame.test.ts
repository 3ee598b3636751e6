import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { folderWith, pluginFile, yurt } from '../harness/plugin.js';
import { misspeltPool } from './manifests.js';

test.each(['--version', 'version'])('%s prints its version', async (word) => {
  expect(await yurt([word])).toMatchObject({
    status: 0,
    stdout: `yurt-toolkit ${version}\n`,
  });
});

test('every command has help with examples, under the name that kubectl gives it', async () => {
  const overview = await yurt([]);
  expect(overview.status).toBe(0);
  const list = /Commands:\n(.*?)\n\n/s.exec(overview.stdout)![1]!;
  const commands = list.match(/(?<=^ {2})[\w-]+/gm)!.filter((name) => name !== 'help');
  expect(commands).toEqual(expect.arrayContaining(['validate', 'default', 'render', 'explain']));
  for (const command of commands) {
    const { status, stdout } = await yurt([command, '--help']);
    expect(status).toBe(0);
    expect(stdout).toContain(`Usage: kubectl yurt ${command}`);
    expect(stdout.split('Examples:')[1]).toContain(`kubectl yurt ${command}`);
  }
});

test.each([
  [['valdate'], 'Did you mean validate?'],
  [['validate', '--fixx'], 'Did you mean --fix?'],
  [['validate', '-f'], 'argument missing'],
  [['validate'], 'No input.'],
  [['validate', '-f', ''], 'A path is empty.'],
  [['validate', 'examples', '-o', 'xml'], 'text, json, sarif, github, junit'],
  [['validate', 'examples', '--openyurt-version', '2.0'], '"2.0" is not a known OpenYurt version'],
  [['render', 'examples', '--kubernetes-version=1.9'], '"1.9" is not a known Kubernetes version'],
  [['validate', '-f', '-', '--nodepools', '-'], 'Standard input can be read only once.'],
  [['doctor', '--upgrade-to', '2.0'], 'or embedded, not "2.0"'],
  [['apply', '--dry-run', '--wait', 'examples'], 'A dry run starts nothing to wait for.'],
])('%j is wrong usage', async (args, message) => {
  const { status, stdout, stderr } = await yurt(args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("takes a short flag's value in each of kubectl's spellings", async () => {
  for (const spelling of [['-o', 'json'], ['-ojson'], ['-o=json'], ['--output=json']]) {
    const { stdout } = await yurt(['validate', '-f=examples/pools.yaml', ...spelling]);
    expect(JSON.parse(stdout).summary.resources).toBe(3);
  }
});

test('a closed pipe ends the output quietly, and leaves the verdict as it is', async () => {
  const files = Array.from({ length: 300 }, (_, n) => [`${n}.yaml`, misspeltPool(`pool-${n}`)]);
  const cwd = folderWith(Object.fromEntries(files));
  const child = spawn(process.execPath, [pluginFile, 'validate', '.'], { cwd });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
});
