import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bin } from '../../package.json';
import { findKubectl, lacks } from '../harness/binaries.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';

const kubectl = findKubectl()!;
const [files, noFiles, noSpace] = [':0', ':4', ':6'];

/** What kubectl answers a shell for the given command line, without the descriptions. */
async function offers(line: string): Promise<string[]> {
  const folder = folderWith();
  for (const [name, file] of Object.entries(bin)) {
    symlinkSync(join(projectRoot, file), join(folder, name));
  }
  const env = { PATH: [folder, dirname(process.execPath)].join(delimiter) };
  const { stdout } = await run(kubectl, ['__complete', 'yurt', ...line.split(' ')], { env });
  return stdout.trim().replace(/\t.*/g, '').split('\n');
}

describe.skipIf(process.platform === 'win32' || lacks(kubectl, 'kubectl'))('kubectl', () => {
  test.each([
    ['val', ['validate', noFiles]],
    ['help ren', ['render', noFiles]],
    ['validate --fi', ['--filename', '--fix', noFiles]],
    ['validate -o ', ['text', 'json', 'sarif', 'github', 'junit', noFiles]],
    ['render --output=j', ['json', noFiles]],
    ['validate --openyurt-version e', ['embedded', noFiles]],
    ['validate --kubernetes-version 1.1', ['1.18', '1.19', noFiles]],
    ['apply --dry-run ', ['none', 'client', 'server', noFiles]],
    ['install --dry-run --up', ['--upgrade', noFiles]],
    ['create node', ['nodepool', 'nodepools', noFiles]],
    ['create nodepool a --type ', ['Edge', 'Cloud', noFiles]],
    ['create nodepools --from-csv ', [files]],
    ['set image --po', ['--pool', noFiles]],
    ['validate -f ', [files]],
    ['validate -R a.yaml ', [files]],
    ['explain unknown-fi', ['unknown-field', noFiles]],
    ['explain nodep', expect.arrayContaining(['nodepool', noSpace])],
    ['explain --api-version v1beta1 yas.spec.po', ['yas.spec.pools', noSpace]],
    ['explain nothing.spec.', [noFiles]],
    ['explain nodepool ', [noFiles]],
    ['nonsense ', [noFiles]],
  ])('completes "%s"', async (line, expected) => {
    expect(await offers(line)).toEqual(expected);
  });
});
