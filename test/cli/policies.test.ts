import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { folderWith, projectRoot, yurt } from '../harness/plugin.js';
import { editorWith } from '../language-server/fixtures.js';

const noLatest = readFileSync(`${projectRoot}/examples/policies/no-latest.yaml`, 'utf8');
const set = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web}
spec:
  pools: [a]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, image: nginx}]
`;
const configMap = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  STORE: 04008\n';
const declared = {
  '.yurt.yaml': 'policies: [rules]',
  'rules/a.yaml': noLatest,
  'app/set.yaml': set,
};

const validate = (files: Record<string, string>, ...args: string[]) =>
  yurt(['validate', ...args], { cwd: folderWith(files) });

test('a policy comes from --policy, from .yurt.yaml or from another folder', async () => {
  const files = { 'rules/a.yaml': noLatest, 'app/set.yaml': set };
  for (const { status, stdout } of [
    await validate(files, 'app', '--policy', 'rules'),
    await validate(declared, 'app'),
    await validate(files, '-R', '.'),
  ]) {
    expect(status).toBe(1);
    expect(stdout).toMatch(/set.yaml:14:47: error: .*"no-latest" refuses the pods: Give the image/);
    expect(stdout).toMatch(/rules\/a.yaml:\d+:\d+: The policy "no-latest"/);
  }
});

test('a policy that was asked for never goes missing unnoticed', async () => {
  const withPolicy = (text: string) =>
    validate({ 'set.yaml': set, 'p.yaml': text }, 'set.yaml', '--policy', 'p.yaml');
  expect(await withPolicy(noLatest.replace('[pods]', '[pods'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Cannot take policies'),
  });
  expect((await withPolicy(noLatest.split('---')[0])).stderr).toContain('without a binding');
  expect((await withPolicy(noLatest.replace('validations', 'validation'))).stdout).toContain(
    '[policy-not-evaluated]',
  );
  expect(await validate({ ...declared, '.yurt.yaml': 'policies: [gone]' }, 'app')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('names gone, which does not exist'),
  });
});

test('the editor follows a policy and a neighbouring set as they are edited', async () => {
  const editor = await editorWith({
    ...declared,
    'app/config.yaml': configMap,
    'other/a.yaml': configMap,
  });
  const rulesIn = async (file: string) => (await editor.show(file)).map(({ code }) => code);
  expect(await rulesIn('app/set.yaml')).toEqual(['policy-violation']);
  expect(await rulesIn('app/config.yaml')).toEqual(['unquoted-string']);
  expect(await rulesIn('other/a.yaml')).toEqual([]);
  await editor.show('rules/a.yaml', noLatest.replace('[pods]', '[services]'));
  expect(await rulesIn('app/set.yaml')).toEqual([]);
  await editor.show('app/set.yaml', '');
  expect(await rulesIn('app/config.yaml')).toEqual([]);
});

test('a Kubernetes that is newer than we know is said to be so', async () => {
  expect(await validate({ 'set.yaml': set }, '.', '--kubernetes-version', '1.99')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Kubernetes 1.99 is newer than yurt-toolkit knows'),
  });
});
