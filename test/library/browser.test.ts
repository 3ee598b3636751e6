import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { pool } from '../cli/manifests.js';
import { lacks } from '../harness/binaries.js';
import { browserFlags, findChromium } from '../harness/editor.js';
import { projectRoot } from '../harness/plugin.js';
import { appSet } from '../kustomize/repository.js';

const dist = join(projectRoot, 'dist');
const set = appSet('porto');
const files = {
  '.yurt.yaml': 'ignore: [old/]',
  'pools/porto.yaml': pool('porto').replace('v1beta2', 'v1beta1'),
  'apps/web.yaml': `# Café\n${set}`,
  'old/web.yaml': '[',
};
const faulty = { files: { ...files, 'apps/web.yaml': set.replace('image:', 'imgae:') } };
const calls = [
  ['validate', faulty],
  ['fix', faulty],
  ['render', { files }],
  ['migrate', { files }, { to: '1.7' }],
  ['diff', set, set.replace('1.27', '1.28')],
];

/** Serves the built package as it is, and an empty page. */
async function serve(): Promise<string> {
  const server = createServer(async ({ url = '/' }, response) => {
    const script = await readFile(join(dist, url)).catch(() => undefined);
    response.setHeader('content-type', script ? 'text/javascript' : 'text/html');
    response.end(script ?? '<!doctype html>');
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

test.skipIf(lacks(findChromium(), 'Chromium'))('a browser gets what Node gets', async () => {
  const browser = await chromium.launch({ executablePath: findChromium(), args: browserFlags });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(await serve());
  // As text, since the test runner rewrites each import in this file.
  const inBrowser = await page.evaluate(
    `import('/core.js').then((core) => ${JSON.stringify(calls)}.map(([name, ...args]) => core[name](...args)))`,
  );

  const core = await import('../../dist/core.js');
  expect(inBrowser).toEqual(calls.map(([name, ...args]) => core[name](...args)));
  expect(inBrowser).toMatchObject([
    { diagnostics: expect.arrayContaining([expect.objectContaining({ rule: 'unknown-field' })]) },
    { files: { 'apps/web.yaml': set } },
    { objects: [{ kind: 'Deployment' }] },
    { files: { 'pools/porto.yaml': expect.stringContaining('v1beta2') } },
    { pools: [{ pool: 'porto', change: 'restart' }] },
  ]);
});
