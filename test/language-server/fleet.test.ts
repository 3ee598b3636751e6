// The fleet table against the last commit, with the real Git and kustomize.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lacks } from '../harness/binaries.js';
import { projectRoot } from '../harness/plugin.js';
import { findKustomize } from '../harness/tools.js';
import { Editor } from './editor.js';

const admin = (pools: string, more = '') => `apiVersion: iot.openyurt.io/v1beta1
kind: PlatformAdmin
metadata: {name: edgex}
spec:
  version: napa
  nodepools: [${pools}]
  ${more}`;

describe.skipIf(lacks(findKustomize(), 'kustomize'))('the fleet table', () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'yurt-fleet-')));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  const git = (...args: string[]) => execFileSync('git', ['-C', folder, ...author, ...args]);
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  let editor: Editor;

  function start(trusted: boolean): Promise<Editor> {
    const PATH = [dirname(findKustomize()!), process.env.PATH].join(delimiter);
    const initializationOptions = { trusted, commands: ['yurt.preview', 'yurt.showFleet'] };
    return new Editor(folder, undefined, { ...process.env, PATH }).initialize({
      initializationOptions,
    });
  }
  const tablesOf = async (name: string, of = editor) =>
    (await of.request('yurt/fleet', { uri: of.uri(name) })).tables;

  beforeAll(async () => {
    cpSync(join(projectRoot, 'test/editor/workspace/shops'), join(folder, 'shops'), {
      recursive: true,
    });
    const sizing = 'shops/north/sizing.yaml';
    writeFileSync(join(folder, sizing), read(sizing).replace('-2', '2'));
    for (const name of ['pools.yaml', 'storefront.yaml']) {
      cpSync(join(projectRoot, 'examples', name), join(folder, name));
    }
    writeFileSync(join(folder, 'edgex.yaml'), admin('hamburg, lyon'));
    writeFileSync(join(folder, '.yurt.yaml'), 'openyurtVersion: embedded');
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'First');
    editor = await start(true);
  });

  afterAll(async () => {
    await editor.stop();
    rmSync(folder, { recursive: true });
  });

  test('compares unsaved text with the last commit, and then with the next', async () => {
    await editor.show('storefront.yaml');
    expect(await tablesOf('storefront.yaml')).toMatchObject([
      { comparison: "No pool's workload changes." },
    ]);
    const edited = read('storefront.yaml').replace('nginx:1.28', 'nginx:1.29');
    await editor.show('storefront.yaml', edited);
    expect(await tablesOf('storefront.yaml')).toMatchObject([{ comparison: '1 pool restarts.' }]);

    writeFileSync(join(folder, 'storefront.yaml'), edited);
    git('commit', '-qam', 'Second');
    await expect
      .poll(() => tablesOf('storefront.yaml'))
      .toMatchObject([{ comparison: "No pool's workload changes." }]);
  });

  test("marks a pool that another file's edit takes away", async () => {
    await editor.show('pools.yaml', read('pools.yaml').replace('site: shop', 'site: closed'));
    expect(await tablesOf('storefront.yaml')).toMatchObject([{ comparison: '1 pool is removed.' }]);
    await editor.close('pools.yaml');
  });

  test('builds the last commit of an overlay, and leads to the patch that set a value', async () => {
    const patch = 'shops/north/sizing.yaml';
    const edited = read(patch).replace('replicas: 2', 'replicas: 5');
    await editor.show(patch, edited);
    await editor.checked();
    const [table] = await tablesOf('shops/base/till.yaml');
    expect(table).toMatchObject({ overlay: 'shops/north', comparison: '1 pool scales.' });
    const line = edited.split('\n').findIndex((one) => one.includes('replicas: 5'));
    expect(table.rows[0].cells).toMatchObject([
      { text: '5', was: { text: '2' }, sources: [{ uri: editor.uri(patch), line }] },
    ]);
  });

  test('marks nothing for a set that the last commit lacks', async () => {
    await editor.show('copy.yaml', read('storefront.yaml').replace('name: storefront', 'name: b'));
    const [{ comparison, notes }] = await tablesOf('copy.yaml');
    expect([comparison, notes.join()]).toEqual([
      undefined,
      expect.stringContaining('does not have'),
    ]);
  });

  test('has a column for each component of a PlatformAdmin', async () => {
    const added = 'components: [{name: edgex-device-virtual}]';
    await editor.show('edgex.yaml', admin('hamburg, lyon, central', added));
    const [{ columns, rows }] = await tablesOf('edgex.yaml');
    const index = columns.findIndex(({ container }) => container === 'edgex-device-virtual');
    expect(rows.map(({ pools, change }) => [pools, change])).toEqual([
      [['central'], 'create'],
      [['hamburg', 'lyon'], 'update'],
    ]);
    expect(rows[1].cells.map(({ was }) => was !== undefined)).toEqual(
      columns.map((_, one) => one === index),
    );
    const lenses = await editor.ask('codeLens', 'edgex.yaml');
    expect(lenses.at(-1).command.title).toBe(`3 pools, ${columns.length} components`);
    expect(rows[1].cells[index]).toMatchObject({
      text: expect.stringContaining('device-virtual:'),
      sources: [{ line: 6 }],
    });
  });

  test('says that a kustomization which does not parse may have a table', async () => {
    const kustomization = 'shops/north/kustomization.yaml';
    await editor.show(kustomization, `${read(kustomization)}\nimages: [`);
    await editor.checked();
    const { notes } = await editor.request('yurt/fleet', {
      uri: editor.uri('shops/base/till.yaml'),
    });
    expect(notes).toContainEqual(expect.stringMatching(/missing for "shops\/north"/));
    await editor.close(kustomization);
    await editor.checked();
  });

  test("finds a cluster's resource in a plain file, and through an overlay", async () => {
    const find = (name: string) =>
      editor.request('yurt/sources', { kind: 'YurtAppSet', name, namespace: 'default' });
    expect(await find('storefront')).toMatchObject([
      { uri: editor.uri('storefront.yaml'), line: 4 },
    ]);
    const [built, ...others] = await find('till');
    expect([built.uri, others]).toEqual([editor.uri('shops/base/till.yaml'), []]);
    expect(JSON.stringify(built.object)).toContain('"replicas":5');
    expect(await find('absent')).toEqual([]);
  });

  test('notes a pool that the overlay lacks, which the lens does not count', async () => {
    const [base, patch] = ['shops/base/till.yaml', 'shops/north/sizing.yaml'];
    await editor.show(base);
    await editor.show(patch, read(patch).replace(/pools:\s+\W+\w+\]?/, 'pools: [lyon, oslo]'));
    await editor.checked();
    const lenses = await editor.ask('codeLens', base);
    expect(lenses.at(-1).command.title).toMatch(/^shops\/north: 1 pool, 1 missing, \d replicas?$/);
    const [{ notes }] = await tablesOf(base);
    expect(notes).toContainEqual(expect.stringContaining('no NodePool "oslo" here'));
  });

  test('without trust, it shows the pools and compares nothing', async () => {
    const wary = await start(false);
    onTestFinished(() => wary.stop());
    await wary.show('storefront.yaml');
    const [{ comparison, rows, notes }] = await tablesOf('storefront.yaml', wary);
    expect(rows.length).toBeGreaterThan(1);
    expect([comparison, notes.join()]).toEqual([undefined, expect.stringContaining('trusted')]);
  });
});
