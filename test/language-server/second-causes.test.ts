import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRuleFixtures } from '../../scripts/rule-fixtures.js';
import { projectRoot } from '../harness/plugin.js';
import { lacksKustomize } from '../kustomize/repository.js';
import type { Editor } from './editor.js';
import { appSet, editorWith, pool } from './fixtures.js';
import { editorOn } from './gitops.js';

const range = (max: string) => `apiVersion: v1
kind: LimitRange
metadata:
  name: small
spec:
  limits: [{ type: Container, max: { memory: ${max} } }]
`;
const large = (name: string) =>
  appSet('pools: [a]', '                  resources: {limits: {memory: 1Gi}}', name);

async function marksIn(editor: Editor, name: string) {
  await editor.checked();
  return editor.diagnostics(name)?.filter(({ data }) => data?.secondCause) ?? [];
}

test('a finding across plain files shows in both, and each links to the other', async () => {
  const editor = await editorWith();
  const examples = readRuleFixtures();
  for (const rule of [
    ...['quota-exceeded', 'pod-security-violation', 'autoscaler-against-set', 'missing-key'],
    ...['missing-nodepool', 'duplicate-resource', 'untolerated-pool-taint'],
  ]) {
    const [first, second] = examples[rule].wrong.split('---\n');
    await Promise.all([editor.show('a.yaml', first), editor.show('b.yaml', second)]);
    await editor.checked();
    const links = ['a.yaml', 'b.yaml']
      .map((name) => editor.diagnostics(name)?.find(({ code }) => code === rule))
      .map((found) => found?.relatedInformation[0].location.uri);
    expect(links, rule).toEqual([editor.uri('b.yaml'), editor.uri('a.yaml')]);
  }
});

test('a misspelt plan is marked at the plan too', async () => {
  const plan = readFileSync(join(projectRoot, 'examples/rollouts/plan.yaml'), 'utf8');
  const kiosk = readFileSync(join(projectRoot, 'examples/rollouts/kiosk.yaml'), 'utf8');
  const editor = await editorWith({
    '.yurt.yaml': 'openyurtVersion: embedded',
    'plan.yaml': plan,
    'kiosk.yaml': kiosk.replace('plan: stations', 'plan: station'),
  });
  expect(await marksIn(editor, 'plan.yaml')).toMatchObject([{ code: 'missing-rollout-plan' }]);
});

test('200 sets give their shared file one mark, which follows edits to either side', async () => {
  const sets = Array.from({ length: 200 }, (_, n) => [`web-${n}.yaml`, large(`web-${n}`)]);
  const editor = await editorWith({ ...Object.fromEntries(sets), 'limits.yaml': range('64Mi') });
  const [mark, ...others] = await marksIn(editor, 'limits.yaml');
  expect(others).toEqual([]);
  expect(mark.message).toMatch(/^Affects "web-0\.yaml" and 199 other places: .*LimitRange/);
  expect([mark.range.start.line, mark.relatedInformation.length]).toEqual([5, 20]);

  await editor.show('web-0.yaml', large('web-0').replace('1Gi', '1Mi'));
  await editor.show('limits.yaml');
  expect((await marksIn(editor, 'limits.yaml'))[0].message).toContain('"web-1.yaml" and 198');
  const [moved] = await editor.show('limits.yaml', `\n\n${range('64Mi')}`);
  expect(moved.range.start.line).toBe(7);
  await editor.show('limits.yaml', range('2Gi'));
  await editor.checked();
  expect(editor.problems()).toEqual([]);
});

test('a file with 200 second causes of one rule gets three marks', async () => {
  const pools = Array.from({ length: 200 }, (_, n) => pool(`shop-${n}`)).join('---\n');
  const editor = await editorWith({ 'a.yaml': pools, 'b.yaml': pools });
  expect((await marksIn(editor, 'a.yaml')).map(({ message }) => message.split(':')[0])).toEqual([
    'Affects "b.yaml"',
    'Affects "b.yaml"',
    'Affects "b.yaml" and 197 other places',
  ]);
});

test.each([
  ['apps/web.yaml', 'apps/till.yaml', 'apps/till.yaml'],
  ['apps', 'shops', 'shops/web.yaml'],
])('an open file counts once after %s is renamed on disk', async (from, to, renamed) => {
  const limits = range('64Mi').replace('name: small', 'name: small\n  namespace: default');
  const editor = await editorWith({ 'apps/web.yaml': large('web'), 'limits.yaml': limits });
  const affected = async () => {
    await editor.checked();
    return editor
      .problems()
      .flatMap(([file, found]) => found.map(() => file))
      .sort();
  };
  const move = async (old: string, next: string) => {
    renameSync(join(editor.folder, old), join(editor.folder, next));
    await editor.watched(old, 3);
    await editor.watched(next, 1);
  };
  await editor.show('apps/web.yaml', `\n${large('web')}`);
  await move(from, to);
  expect(await affected()).toEqual([renamed, 'limits.yaml'].sort());
  await move(to, from);
  expect(await affected()).toEqual(['apps/web.yaml', 'limits.yaml']);
  expect(editor.diagnostics('apps/web.yaml')[0].range.start.line).toBe(
    large('web')
      .split('\n')
      .findIndex((line) => line.includes('1Gi')) + 1,
  );
  await move(from, to);
  await editor.show('apps/web.yaml', large('web'));
  expect(await affected()).toContain('apps/web.yaml');
});

test.skipIf(lacksKustomize())('a mark goes when its overlay no longer holds the set', async () => {
  const file = 'prod/kustomization.yaml';
  const editor = await editorOn({
    '.git/HEAD': '',
    'base/kustomization.yaml': 'resources: [web.yaml]',
    'base/web.yaml': large('web'),
    [file]: 'resources: [../base, limits.yaml]',
    'prod/limits.yaml': range('64Mi'),
  });
  await editor.show('prod/limits.yaml');
  expect(await marksIn(editor, 'prod/limits.yaml')).toHaveLength(1);
  await editor.show(file, 'resources: []');
  expect(await marksIn(editor, 'prod/limits.yaml')).toEqual([]);

  await editor.show(file, 'resource: [../base, limits.yaml]');
  await editor.checked();
  expect(editor.rules(file)).toEqual(['build-fails']);
});

test.skipIf(lacksKustomize())('an overlay whose only file is emptied fails its build', async () => {
  const file = 'prod/kustomization.yaml';
  const editor = await editorOn({
    '.git/HEAD': '',
    'base/kustomization.yaml': 'resources: [web.yaml]',
    'base/web.yaml': large('web'),
    [file]: 'resources: [../base]',
  });
  await editor.show(file, '');
  await editor.checked();
  expect(editor.rules(file)).toEqual(['build-fails']);
});
