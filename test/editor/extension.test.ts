import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { lacksEditor, TestEditor } from '../harness/editor.js';
import { projectRoot } from '../harness/plugin.js';
import { typedFiles } from './typed-files.js';
import { Workbench } from './workbench.js';

// One sitting at one editor: each test goes on from where the one before it stopped.
describe.skipIf(lacksEditor())('the VSIX, in an untrusted workspace of VS Code', () => {
  let editor: TestEditor;
  let page: Page;
  let workbench: Workbench;
  let step = 0;

  const manifest = () => workbench.textIn(workbench.column(0));
  const preview = () => workbench.textIn(workbench.column(1));
  const webview = () => page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const target = async () => (await workbench.targetItem.allInnerTexts()).join().trim();

  beforeAll(async () => {
    editor = new TestEditor();
    page = await editor.start(fileURLToPath(new URL('workspace', import.meta.url)));
    workbench = new Workbench(page);
  });

  afterEach(async () => {
    await page.screenshot({ path: join(projectRoot, '.cache', 'screenshots', `${++step}.png`) });
    const errors = page.locator('.notification-list-item:has(.codicon-error)');
    expect(await errors.allInnerTexts()).toEqual([]);
  });

  afterAll(() => editor.stop());

  test('marks a mis-indented selector, and links to its rule', async () => {
    await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
    await workbench.open('ledger.yaml');
    await page.locator('.squiggly-error').waitFor();
    const hover = page.locator('.monaco-hover', { hasText: 'should be indented under "selector"' });
    await workbench.repeatUntil(hover, async () => {
      await page.mouse.move(0, 0);
      await workbench.line('matchLabels').getByText('matchLabels').hover();
    });

    await hover.getByText('wrong-indentation').click();
    const heading = webview().getByRole('heading', { name: 'wrong-indentation' });
    const distanceFromTop = () => heading.evaluate((one) => one.getBoundingClientRect().top);
    await heading.waitFor();
    await expect.poll(distanceFromTop).toBeLessThan(100);
    await workbench
      .column(1)
      .getByRole('button', { name: /^Close/ })
      .click();
    await page.mouse.move(0, 0);
  });

  test('repairs it with the quick fix', async () => {
    const fix = page.locator('.action-widget .focused', { hasText: 'put it under "selector"' });
    await workbench.repeatUntil(fix, async () => {
      await page.keyboard.press('Escape');
      await workbench.goTo('matchLabels');
      await page.keyboard.press('ArrowLeft');
      await page.keyboard.press('Control+.');
    });
    await page.keyboard.press('Enter');
    await expect.poll(manifest).toMatch(/\n( +)selector:\n\1 {2}matchLabels:\n\1 {4}app: ledger\n/);
    await expect.poll(() => page.locator('.squiggly-error').count()).toBe(0);
  });

  test('completes a field of a container, and then its value', async () => {
    await workbench.goTo('image:');
    await page.keyboard.type('\nimageP');
    await workbench.complete('imagePullPolicy');
    await expect.poll(manifest).toContain('imagePullPolicy:');
    await page.keyboard.type('Ne');
    await workbench.complete('Never');
    await expect.poll(manifest).toMatch(/\n( +)image: ledger:2.4\n\1imagePullPolicy: Never\n/);
  });

  test('opens the preview from the code lens, and it follows an edit', async () => {
    await page.locator('.codelens-decoration').getByText('3 pools, 5 replicas').click();
    await expect.poll(preview).toMatch(/kind: StatefulSet[^]*ledger-harbour[^]*ledger-orchard/);
    await workbench.goTo('image:');
    await page.keyboard.type('.1');
    await expect.poll(preview).toContain('image: ledger:2.4.1');
  });

  test('keeps the preview, marked as out of date, while the file does not parse', async () => {
    await page.keyboard.type(':');
    await expect.poll(preview).toMatch(/^# Out of date.*\n# Line 23 has an error[^]*StatefulSet/);
    await page.keyboard.press('Backspace');
    await expect.poll(preview).toMatch(/^apiVersion/);
  });

  test('previews one pool', async () => {
    await workbench.runCommand('OpenYurt: Preview One Pool');
    await workbench.pick('The pool to preview', 'quarry');
    await expect.poll(preview).toMatch(/name: ledger-quarry[^]*replicas: 3/);
    expect(await preview()).not.toContain('harbour');
  });

  test('compares two pools', async () => {
    await workbench.runCommand('OpenYurt: Compare Two Pools');
    await workbench.pick('The first pool', 'harbour');
    await workbench.pick('Compare harbour with', 'quarry');
    const diff = workbench.column(1).locator('.monaco-diff-editor');
    await expect
      .poll(() => workbench.textIn(diff.locator('.editor.modified')))
      .toContain('replicas: 3');
    await diff.locator('.line-delete', { hasText: 'replicas: 1' }).first().waitFor();
    await workbench.runCommand('View: Close Editors in Other Groups');
  });

  test('switches the target in the status bar', async () => {
    // The warning is that this release's webhook crashes on a set of StatefulSets.
    await expect.poll(target).toBe('OpenYurt 1.7 (auto)');
    // The errors are in two files that are not open.
    await expect.poll(() => workbench.problems()).toEqual([2, 1]);
    await workbench.targetItem.click();
    await workbench.pick('The OpenYurt release', 'embedded');
    await expect.poll(target).toBe('OpenYurt embedded');
    await expect.poll(() => workbench.problems()).toEqual([2, 0]);
    const saved = readFileSync(join(editor.folder, '.vscode', 'settings.json'), 'utf8');
    expect(JSON.parse(saved)).toEqual({ 'yurt.openyurtVersion': 'embedded' });
  });

  test('adds a new resource after a last line that is indented and unfinished', async () => {
    await workbench.goTo('replicas: 3');
    await page.keyboard.press('Delete');
    await workbench.runCommand('OpenYurt: New Resource');
    await workbench.pick('The kind of resource', 'NodePool');
    await expect.poll(manifest).toMatch(/replicas: 3\n---\napiVersion: .*\nkind: NodePool\n/);
    await page.keyboard.type('meadow');
    await expect.poll(manifest).toContain('kind: NodePool\nmetadata:\n  name: meadow\n');
  });

  test('goes on with the unsaved text after a restart of the server', async () => {
    await workbench.runCommand('OpenYurt: Restart Server');
    await page.locator('.statusbar').getByText('Restarted the OpenYurt language server').waitFor();
    await workbench.goTo('replicas: 3');
    await page.keyboard.type('0');
    await page.locator('.codelens-decoration').getByText('3 pools, 32 replicas').waitFor();
    await workbench.goTo('name: meadow');
    await page.keyboard.type('_');
    await expect.poll(() => workbench.problems()).toEqual([3, 0]);
    await page.keyboard.press('Backspace');
    await expect.poll(() => workbench.problems()).toEqual([2, 0]);
  });

  test('says when .yurt.yaml decides the target, and opens it', async () => {
    await workbench.open('depot.yaml');
    await expect.poll(target).toBe('OpenYurt 1.6 (.yurt.yaml)');
    await workbench.targetItem.click();
    await workbench.pick('The OpenYurt release', 'Edit pinned/.yurt.yaml');
    await expect.poll(manifest).toContain('openyurtVersion: 1.6');
  });

  test('shows no target for other YAML, and puts a new resource in a file of its own', async () => {
    await workbench.open('pools.yaml');
    await expect.poll(target).toBe('OpenYurt embedded');
    await workbench.open('unrelated.yaml');
    await expect.poll(() => workbench.targetItem.isVisible()).toBe(false);

    await workbench.runCommand('OpenYurt: New Resource');
    await workbench.pick('The kind of resource', 'YurtAppSet (Deployment)');
    await expect.poll(manifest).toMatch(/^apiVersion: .*\nkind: YurtAppSet\n/);
    await expect.poll(target).toBe('OpenYurt embedded');
  });

  test('keeps the preview of that file once it is saved', async () => {
    await page.keyboard.press('Escape');
    await workbench.goTo('image:');
    await page.locator('.codelens-decoration').getByText('1 pool, 1 replica').click();
    await expect.poll(preview).toContain('name: my-app-my-pool');
    await workbench.goTo('image:');
    await page.keyboard.press('Control+S');
    await page.locator('.quick-input-list').getByText('shops').waitFor();
    await workbench.answer(join(editor.folder, 'saved.yaml'));
    await workbench.activeTab('saved.yaml').waitFor();
    await workbench.goTo('name: my-app');
    await page.keyboard.type('le');
    await expect.poll(preview).toContain('name: my-apple-my-pool');
    await workbench.runCommand('View: Close Editors in Other Groups');
  });

  test.each([
    ['field.json', 'JSON'],
    ['compose.site.yaml', 'Compose'],
  ])('checks %s, and leaves it the language %s', async (file, language) => {
    await workbench.open(file);
    await workbench.line('Egde').waitFor();
    await workbench.column(0).locator('.squiggly-error').waitFor();
    expect(await page.locator('[id="status.editor.mode"]').innerText()).toContain(language);
  });

  test.each([
    {
      file: 'pasted.yaml',
      rest: '---\napiVersion: apps.openyurt.io/v1beta1\nkind: YurtAppSet\nspec:\n  pools:\n    - harbour\nEOF',
      key: 'type',
    },
    {
      file: 'signed.yaml',
      rest: 'sops:\n  mac: ENC[AES256_GCM,data:AA==]\n  version: 3.13.1',
      key: 'tpye',
    },
    { file: 'jinja.yaml', rest: '  hostNetwork: {{ host_network }}', key: 'tpye' },
  ])('fixes all in $file, except what is not ours to change', async ({ file, rest, key }) => {
    const pool = (typeKey: string) =>
      `apiVersion: apps.openyurt.io/v1beta2\nkind: NodePool\nmetadata:\n  name: ${file}\nspec:\n  ${typeKey}: Edge\n${rest}\n`;
    writeFileSync(join(editor.folder, file), pool('tpye'));
    await workbench.open(file);
    await workbench.line(`name: ${file}`).waitFor();
    await workbench.column(0).locator('.squiggly-error, .squiggly-warning').first().waitFor();
    const nothingLeft = page.locator('.monaco-editor-overlaymessage', { hasText: 'No fix all' });
    await workbench.repeatUntil(nothingLeft, () => workbench.runCommand('Fix All'));
    await expect.poll(manifest).toBe(pool(key));
  });

  test('builds an overlay once the workspace is trusted, and says why not until then', async () => {
    const errors = workbench.column(0).locator('.squiggly-error');
    const lens = (title: string) => page.locator('.codelens-decoration').getByText(title);
    await workbench.open('sizing.yaml');
    await expect.poll(target).toContain('not built');
    await page.locator('.notifications-toasts').getByText('the workspace is not trusted').waitFor();
    expect(await errors.count()).toBe(0);

    await workbench.runCommand('Workspaces: Manage Workspace Trust');
    await page
      .getByRole('button', { name: /^Trust(?! Parent)/ })
      .first()
      .click();
    await page
      .locator('.statusbar-item', { hasText: 'Restricted Mode' })
      .waitFor({ state: 'hidden' });
    await page.keyboard.press('Escape');
    await workbench.open('sizing.yaml');
    await errors.waitFor();
    await expect.poll(target).toBe('OpenYurt embedded');

    await workbench.goTo('replicas: -2');
    for (const key of ['ArrowLeft', 'Backspace']) await page.keyboard.press(key);
    await lens('shops/north: 1 pool, 2 replicas').waitFor();
    await expect.poll(() => errors.count()).toBe(0);
  });

  test('puts a new resource beside a patch in a file that the kustomization lists', async () => {
    await workbench.runCommand('OpenYurt: New Resource');
    await workbench.pick('The kind of resource', 'NodePool');
    await page.locator('.quick-input-message', { hasText: 'is added to "resources"' }).waitFor();
    await workbench.answer('pool.yaml');
    await workbench.activeTab('pool.yaml').waitFor();
    await expect.poll(manifest).toMatch(/^apiVersion: .*\nkind: NodePool\n/);
    const listing = readFileSync(join(editor.folder, 'shops/north/kustomization.yaml'), 'utf8');
    expect(listing).toContain('  - ../base\n  - pool.yaml\n');
  });

  test.each(Object.entries(typedFiles))('leaves %s as it is typed', async (file, text) => {
    writeFileSync(join(editor.folder, file), '');
    await workbench.open(file);
    // The tab shows before the editor takes keys.
    await expect.poll(async () => (await manifest()).trim()).toBe('');
    await workbench.column(0).locator('.view-lines').click();
    await workbench.typeLines(text);
    await expect.poll(async () => (await manifest()).trimEnd()).toBe(text.trimEnd());
  });

  test('opens a list of values at a space, to pick from with the arrow keys', async () => {
    await workbench.goTo('- har');
    await page.keyboard.type('\n- ');
    await page.locator('.suggest-widget.visible').getByText('quarry').waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expect.poll(manifest).toMatch(/- har\n {4}- \w+\n {2}workload:/);
  });

  test('shows its README without broken images', async () => {
    await workbench.runCommand('Extensions: Show Installed Extensions');
    await page.locator('.extension-list-item', { hasText: 'OpenYurt Toolkit' }).click();
    await webview().getByRole('heading', { name: 'Problems and repairs' }).waitFor();
    expect(await webview().locator('img').count()).toBe(0);
  });
});
