import { expect, test } from 'vitest';
import { editorWith } from './fixtures.js';

const iot = ['PlatformAdmin', 'Device', 'DeviceService', 'DeviceProfile'];
const current = ['YurtAppSet', 'NodePool', 'YurtStaticSet', 'Gateway', ...iot];
const retired = ['YurtAppDaemon', 'YurtAppOverrider'];

test.each([
  ['auto', [...current, 'RolloutPlan']],
  ['embedded', ['YurtAppSet', 'NodePool', 'PlatformAdmin', 'RolloutPlan', ...retired]],
  ['0.6', ['YurtAppSet', 'NodePool', 'YurtAppDaemon', 'UnitedDeployment', 'YurtIngress']],
  ['1.3', ['YurtAppSet', 'NodePool', 'YurtAppDaemon', 'YurtStaticSet', 'Gateway']],
  ['1.4', [...current, 'YurtAppOverrider']],
  ['1.5', [...current, ...retired]],
  ['1.6', [...current, ...retired]],
  ['1.7', current],
])(
  '%s has one for each kind that it runs well, and each validates',
  async (openyurtVersion, kinds) => {
    const editor = await editorWith(
      {},
      { capabilities: {}, initializationOptions: { openyurtVersion } },
    );
    await editor.show('untitled:new', '');
    const { items } = await editor.ask('completion', 'untitled:new', {
      position: { line: 0, character: 0 },
    });
    const snippets = items.filter(({ kind }) => kind === 15);
    const listed = await editor.request('yurt/snippets', {});
    expect(snippets.map(({ label }) => label)).toEqual(listed.map(({ label }) => label));
    expect(new Set(listed.map(({ kind }) => kind))).toEqual(new Set(kinds));
    const problems = [];
    for (const { label, textEdit } of snippets) {
      expect(textEdit.newText).not.toContain('$');
      const found = (await editor.show('untitled:new', textEdit.newText)).filter(
        ({ severity }) => severity < 3,
      );
      problems.push(...found.map(({ code, message }) => `${label}: ${code}: ${message}`));
    }
    expect(problems).toEqual([]);
  },
);
