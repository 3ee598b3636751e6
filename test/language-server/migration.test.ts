import { describe, expect, test } from 'vitest';
import {
  alphaSet,
  daemon,
  nodePool,
  overrider,
  statefulSets,
  textOf,
  topologyPool,
} from '../../packages/core/src/testing/workloads.js';
import { yurt } from '../harness/plugin.js';
import type { Editor } from './editor.js';
import { editorWith } from './fixtures.js';

async function migrationsAt(editor: Editor, name: string, line: number) {
  const range = { start: { line, character: 0 }, end: { line, character: 0 } };
  const actions = await editor.ask('codeAction', name, { range, context: { diagnostics: [] } });
  return actions.filter(({ title }) => title.startsWith('Migrate'));
}

describe('the code action that migrates', () => {
  test('does to one resource what the command does', async () => {
    const set = `${textOf(alphaSet()).replace('\n', ' # 😀\n')}`.replaceAll('\n', '\r\n');
    const rest = `---\r\n${textOf(nodePool('east')).replaceAll('\n', '\r\n')}`;
    const editor = await editorWith({ 'a.yaml': set + rest });
    await editor.show('a.yaml');
    const [action, ...others] = await migrationsAt(editor, 'a.yaml', 0);
    expect(others).toEqual([]);
    expect(action).toMatchObject({
      title: 'Migrate to YurtAppSet v1beta1 for OpenYurt 1.7 (replaces workloads)',
      diagnostics: [{ code: 'outdated-version' }],
    });
    const { stdout } = await yurt(['migrate', '--to', '1.7', '-f', '-'], { input: set });
    expect(editor.edited('a.yaml', action.edit.changes[editor.uri('a.yaml')])).toBe(stdout + rest);
  });

  test('moves an overrider out of another file, asked from either', async () => {
    const editor = await editorWith({
      '.yurt.yaml': 'openyurtVersion: "1.7"\n',
      'daemon.yaml': textOf(daemon()),
      'sites.yaml': textOf(
        overrider('YurtAppDaemon', [{ pools: ['east'], items: [{ replicas: 3 }] }]),
      ),
      'pools.yaml': textOf(
        nodePool('east', {}, { taints: [{ key: 'edge', effect: 'NoSchedule' }] }),
      ),
    });
    for (const name of ['daemon.yaml', 'sites.yaml']) {
      await editor.show(name);
      const [{ edit }] = await migrationsAt(editor, name, 1);
      const edited = (file: string) => editor.edited(file, edit.changes[editor.uri(file)]);
      expect(edited('daemon.yaml')).toMatch(/kind: YurtAppSet[^]*key: edge[^]*replicas: 3/);
      expect(edited('sites.yaml')).not.toContain('entries');
    }
  });

  const namesakes = {
    '.yurt.yaml': 'openyurtVersion: "1.7"\n',
    'a/daemon.yaml': textOf(daemon()),
    'b/daemon.yaml': textOf(daemon()),
    'sites/sites.yaml': textOf(
      overrider('YurtAppDaemon', [{ pools: ['east'], items: [{ replicas: 3 }] }]),
    ),
  };

  test('is not offered where an overrider may be for only one of two namesakes', async () => {
    const editor = await editorWith(namesakes);
    await editor.show('a/daemon.yaml');
    expect(await migrationsAt(editor, 'a/daemon.yaml', 1)).toEqual([]);
  });

  test('gives an overrider to all overlays that use it, or it would be lost to the others', async () => {
    const editor = await editorWith({
      ...namesakes,
      'a/kustomization.yaml': 'resources: [daemon.yaml, ../sites]\n',
      'b/kustomization.yaml': 'resources: [daemon.yaml, ../sites]\n',
      'sites/kustomization.yaml': 'resources: [sites.yaml]\n',
    });
    await editor.show('a/daemon.yaml');
    const [{ edit }] = await migrationsAt(editor, 'a/daemon.yaml', 1);
    for (const name of ['a/daemon.yaml', 'b/daemon.yaml']) {
      expect(editor.edited(name, edit.changes[editor.uri(name)])).toContain('replicas: 3');
    }
  });

  test('is not offered where the result would get new claims', async () => {
    const claim = {
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    };
    const set = (volumeClaimTemplates: object[]) =>
      textOf(alphaSet(undefined, statefulSets({}, { volumeClaimTemplates })));
    const editor = await editorWith({ 'a/set.yaml': set([claim]), 'b/set.yaml': set([]) });
    await editor.show('a/set.yaml');
    expect(await migrationsAt(editor, 'a/set.yaml', 0)).toEqual([]);
    await editor.show('b/set.yaml');
    expect(await migrationsAt(editor, 'b/set.yaml', 0)).toHaveLength(1);
  });

  test('is not offered where the command would refuse', async () => {
    const editor = await editorWith({
      'a.yaml': textOf(alphaSet([topologyPool('a'), { ...topologyPool('a'), name: 'b' }])),
      'base/kustomization.yaml': 'resources: [set.yaml]\npatches: [{path: patch.yaml}]\n',
      'base/set.yaml': textOf(alphaSet()),
      'base/patch.yaml': textOf(alphaSet()),
    });
    for (const name of ['a.yaml', 'base/set.yaml', 'base/patch.yaml']) {
      await editor.show(name);
      expect(await migrationsAt(editor, name, 0), name).toEqual([]);
    }
  });
});
