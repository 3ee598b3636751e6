import { expect, test } from 'vitest';
import { readRuleFixtures } from '../../scripts/rule-fixtures.js';
import type { Editor } from './editor.js';
import { appSet, editorWith, pool } from './fixtures.js';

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

test('200 sets give their shared file one mark, which follows edits to either side', async () => {
  const sets = Array.from({ length: 200 }, (_, n) => [`web-${n}.yaml`, large(`web-${n}`)]);
  const editor = await editorWith({ ...Object.fromEntries(sets), 'limits.yaml': range('64Mi') });
  const [mark, ...others] = await marksIn(editor, 'limits.yaml');
  expect(others).toEqual([]);
  expect(mark.message).toMatch(/^Affects "web-0\.yaml" and 199 other places: .*LimitRange/);
  expect([mark.range.start.line, mark.relatedInformation.length]).toEqual([3, 20]);

  await editor.show('web-0.yaml', large('web-0').replace('1Gi', '1Mi'));
  await editor.show('limits.yaml');
  expect((await marksIn(editor, 'limits.yaml'))[0].message).toContain('"web-1.yaml" and 198');
  const [moved] = await editor.show('limits.yaml', `\n\n${range('64Mi')}`);
  expect(moved.range.start.line).toBe(5);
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
