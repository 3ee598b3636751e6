import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { Session, succeeded } from '../cluster/session.js';
import { Shops } from '../cluster/shops.js';
import { useController } from '../controller/use-controller.js';
import { lacksEditor, TestEditor } from '../harness/editor.js';
import { projectRoot } from '../harness/plugin.js';
import { commitWithPools, Gate, shopNames, shopPools } from './shop-chain.js';
import { Workbench } from './workbench.js';

const workspace = join(import.meta.dirname, 'shops');
const [till, plan] = ['till', 'plan'].map((name) =>
  readFileSync(join(workspace, `${name}.yaml`), 'utf8'),
);
const context = 'shops [x](command:y) $(bug)';

// The files have 200 pools, and the cluster has three. Each test goes on from the one before it.
describe.skipIf(lacksEditor())('the views of the fleet, in VS Code', () => {
  const session = new Session(() => [], { controllerManager: true });
  const { cluster } = session;
  const gate = new Gate(cluster);
  let editor: TestEditor;
  let shops: Shops;
  let page: Page;
  let workbench: Workbench;
  let step = 0;

  const apply = async (flags: string, ...objects: string[]) =>
    succeeded(await session.yurt(`apply${flags}`, ...objects));
  const fleet = () => page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const table = async () =>
    (await fleet().locator('tbody tr:visible').allInnerTexts()).map((row) =>
      row.replaceAll(/\s+/g, ' '),
    );
  const rows = () => page.locator('.part.sidebar .monaco-list-row');
  const tree = async () => (await rows().allInnerTexts()).join('\n');
  const showView = (name: string) =>
    page.locator('.activitybar').getByRole('tab', { name }).click();
  const steering = async () => {
    const path = '/apis/apps.openyurt.io/v1beta1/namespaces/default/yurtappsets/till';
    const { annotations } = (await cluster.request('GET', path)).body.metadata;
    return Object.keys(annotations).filter((key) => /rollout-(?!plan)/.test(key));
  };

  async function choose(row: string, command: string): Promise<void> {
    const item = page.getByRole('menuitem', { name: command });
    await workbench.repeatUntil(item, async () => {
      await page.keyboard.press('Escape');
      // A tooltip may cover the row.
      await page.mouse.move(0, 0);
      await rows().getByText(row, { exact: true }).click({ button: 'right' });
    });
    // A menu ignores a click that ends just after it has opened.
    await item.click({ delay: 300 });
  }

  /** Gives the question. */
  async function answer(button: string): Promise<string> {
    const dialog = page.locator('.monaco-dialog-box');
    const question = await dialog.innerText();
    await dialog.getByRole('button', { name: button, exact: true }).click();
    return question.replaceAll('\u200b', '');
  }

  beforeAll(async () => {
    succeeded(await session.yurt('install'));
    await apply('', shopPools(3), plan, till);
    shops = new Shops(cluster);
    await shops.open(shopNames(3));
    await gate.start();
  });
  useController(cluster);
  beforeAll(async () => {
    editor = new TestEditor();
    gate.writeKubeconfig(editor.kubeconfig, context);
    cpSync(workspace, editor.folder, { recursive: true });
    commitWithPools(editor.folder, 200);
    page = await editor.start(workspace);
    workbench = new Workbench(page);
  });

  afterEach(async () => {
    await page.screenshot({ path: join(projectRoot, `.cache/screenshots/views-${++step}.png`) });
    const errors = page.locator('.notification-list-item:has(.codicon-error)');
    expect(await errors.allInnerTexts()).toEqual([]);
  });

  afterAll(async () => {
    await editor.stop();
    gate.stop();
    await shops.close();
  });

  test('shows 200 pools in four rows, and contacts no cluster without trust', async () => {
    await showView('OpenYurt');
    await page.getByText('needs a trusted workspace').waitFor();
    await workbench.open('till.yaml');
    const lens = page.locator('.codelens-decoration').getByText('Fleet table');
    await workbench.repeatUntil(page.getByRole('tab', { name: 'Fleet of till' }), () =>
      lens.click(),
    );
    await expect
      .poll(table)
      .toEqual([
        'porto canary 1 EUR',
        '50 pools north 1 NOK',
        '129 pools rest 1 EUR',
        '20 pools rest 3 EUR',
      ]);
    expect(gate.opened).toBe(0);
  });

  test('goes from a value to its tweak, and marks what an edit there restarts', async () => {
    await showView('Explorer');
    await workbench.runCommand('Workspaces: Manage Workspace Trust');
    await page
      .getByRole('button', { name: /^Trust(?! Parent)/ })
      .first()
      .click();
    await page
      .locator('.statusbar-item', { hasText: 'Restricted Mode' })
      .waitFor({ state: 'hidden' });
    await fleet().getByText("No pool's workload changes.").waitFor();
    await page
      .locator('.monaco-modal-editor-block')
      .getByRole('button', { name: /^Close/ })
      .first()
      .click();

    await fleet().getByRole('button', { name: 'NOK' }).click();
    await page.locator('.statusbar').getByText('Ln 38, Col 22').waitFor();
    await page.keyboard.insertText('a<b>');
    await fleet().getByText('50 pools restart.').waitFor();
    expect((await table())[1]).toMatch(/^50 pools north restarts 1 NOK ?a<b>NOK$/);
  });

  test('finds the row of a pool', async () => {
    await fleet().getByPlaceholder('Find a pool').fill('lyon');
    await expect.poll(table).toEqual(['20 pools lyon rest 3 EUR']);
  });

  test('contacts the cluster only once its view is opened, and follows a rollout', async () => {
    await apply(' --wait', till);
    expect(gate.opened).toBe(0);
    await showView('OpenYurt');
    await expect.poll(tree).toContain('3/3 pools ready');
    await apply('', till.replace('4.1', '4.2'));
    await expect.poll(tree).toMatch(/porto.*till:4.2\nnorth.*waits for approval.*\noslo.*till:4.1/);
  });

  test('compares a pool with the unsaved file, shows its log, and opens its source', async () => {
    await choose('oslo', 'Compare with the Cluster');
    await page.locator('.monaco-diff-editor .view-line', { hasText: 'a<b>NOK' }).first().waitFor();
    await choose('oslo', 'Show Logs');
    await page.locator('.part.panel').getByText('log of till').waitFor();
    await workbench.runCommand('OpenYurt: Stop Following the Log');
    await choose('till', 'Open Source');
    await page.locator('.statusbar').getByText('Ln 4, Col 9').waitFor();
  });

  test('names the context before each write, and writes nothing after a no', async () => {
    await choose('north', 'Approve Stage');
    expect(await answer('Cancel')).toContain(`default/till in the context "${context}"?`);
    await choose('till', 'Pause Rollout');
    expect(await answer('Pause')).toContain(context);
    await expect.poll(tree).toContain('paused');
    expect(await steering()).toEqual(['yurt-toolkit/rollout-paused']);

    await choose('till', 'Resume Rollout');
    expect(await answer('Resume')).toContain(context);
    await choose('north', 'Approve Stage');
    await answer('Approve');
    await expect.poll(tree).toMatch(/oslo.*till:4.2\nrest.*waits for approval/);
    await choose('till', 'Abort Rollout');
    expect(await answer('Abort')).toContain(context);
    await expect.poll(tree).toMatch(/aborted[^]*porto.*till:4.1\n/);
  });

  test('shows the cause of trouble', async () => {
    await apply('', till.replace('4.1', 'bad'));
    await shops.cutOff('lyon');
    await expect.poll(tree).toMatch(/porto.*ImagePullBackOff[^]*lyon.*offline/);
  });

  test('follows the current context, within its rights, and lets go when it is hidden', async () => {
    const kinds = [
      'yurtappsets',
      'yurtappdaemons',
      'platformadmins',
      'deployments',
      'statefulsets',
    ];
    await session.grant('viewer', 'list,watch', kinds.join());
    gate.writeKubeconfig(editor.kubeconfig, 'as-viewer', { as: 'viewer' });
    await page.locator('.part.sidebar').getByText('only "default" is shown').waitFor();
    expect(await page.locator('.part.sidebar h2').first().innerText()).toMatch(/as-viewer/i);
    await expect.poll(tree).toMatch(/^till/);
    await showView('Explorer');
    await expect.poll(() => gate.open.size).toBe(0);
  });
});
