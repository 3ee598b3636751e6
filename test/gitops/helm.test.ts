import { expect, test } from 'vitest';
import { lacks } from '../harness/binaries.js';
import { projectRoot, yurt } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { findHelm } from '../harness/tools.js';

const helm = findHelm();

test.skipIf(lacks(helm, 'helm'))('every format names the template of a finding', async () => {
  const chart = ['template', 'prices', 'examples/gitops/charts/price-display'];
  const render = async (...flags: string[]) =>
    (await run(helm!, [...chart, ...flags], { cwd: projectRoot })).stdout;
  const validate = (input: string, format: string) =>
    yurt(['validate', '--strict', '-o', format, '-f', '-'], { input });
  expect((await validate(await render(), 'text')).status).toBe(0);

  const input = await render('--set', 'resources.limits.memory=64MB');
  const source = 'price-display/templates/set.yaml';
  for (const format of ['text', 'sarif', 'github', 'junit']) {
    expect(await validate(input, format)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(source),
    });
  }
  const [finding] = JSON.parse((await validate(input, 'json')).stdout).diagnostics;
  expect(finding).toMatchObject({ file: '<stdin>', source });
  expect(input.split('\n')[finding.line - 1]).toContain('64MB');
});
