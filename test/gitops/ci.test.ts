import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { valueAt } from '@yurt-toolkit/core/model';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { describe, expect, test } from 'vitest';
import { findKubectl, findOnPath, lacks } from '../harness/binaries.js';
import { folderWith, pluginFile, projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { findActionlint, findHelm } from '../harness/tools.js';

const page = readFileSync(join(projectRoot, 'docs', 'ci.md'), 'utf8');
const blocks = Array.from(page.matchAll(/^```\w+\n(.*?)^```$/gms), ([, text]) => text!);
const hook = blocks.find((text) => text.startsWith('#!'))!;
const workflow = blocks.find((text) => text.includes('runs-on'))!;

const [actionlint, helm, kubectl] = [findActionlint(), findHelm(), findKubectl()];

test.skipIf(lacks(actionlint, 'actionlint'))('the workflow passes actionlint', async () => {
  const lint = (input: string) => run(actionlint!, ['-'], { input, cwd: folderWith() });
  expect(await lint(workflow)).toMatchObject({ status: 0, stdout: '' });
  expect((await lint(workflow.replace('github.token', 'github.tokn'))).status).toBe(1);
});

const lacksTools =
  lacks(helm, 'helm') || lacks(kubectl, 'kubectl') || lacks(findOnPath('bash'), 'bash');

describe.skipIf(process.platform === 'win32' || lacksTools)('in a git repository', () => {
  async function repository() {
    const bin = folderWith({
      'kubectl-yurt': `#!/bin/sh\nexec "${process.execPath}" "${pluginFile}" "$@"\n`,
    });
    const cwd = folderWith({ '.githooks/pre-commit': hook });
    chmodSync(join(bin, 'kubectl-yurt'), 0o755);
    chmodSync(join(cwd, '.githooks/pre-commit'), 0o755);
    cpSync(join(projectRoot, 'examples', 'gitops'), cwd, { recursive: true });
    const PATH = [bin, dirname(kubectl!), dirname(helm!), process.env.PATH].join(delimiter);
    const shell = (script: string, env: Record<string, string> = {}) =>
      run('bash', ['-eo', 'pipefail', '-c', script], { cwd, env: { PATH, ...env } });
    const edit = (file: string, from: string, to: string) => {
      const text = readFileSync(join(cwd, file), 'utf8');
      expect(text).toContain(from);
      writeFileSync(join(cwd, file), text.replace(from, to));
    };
    await shell(`git init -q; git config user.name test; git config user.email test@example.com
      git config commit.gpgSign false; git add -A; git commit -qm start`);
    return { shell, edit };
  }

  test('the hook judges what is staged', async () => {
    const { shell, edit } = await repository();
    edit('base/checkout.yaml', 'containerPort: 8080', 'containerPort: 80800');
    await shell('git config core.hooksPath .githooks; git add -A');
    edit('base/checkout.yaml', '80800', '8081');
    const refused = await shell('git commit -qm port');
    expect(refused.status).toBe(1);
    expect(refused.stderr).toMatch(/^base\/checkout.yaml:31:\d+: error/m);
    expect((await shell('git commit -qam port')).status).toBe(0);
  });

  test('the workflow’s steps annotate a mistake and write the comment', async () => {
    const { shell, edit } = await repository();
    const steps = valueAt(readDocument(workflow).value, ['jobs', 'check', 'steps']) as Record<
      string,
      string
    >[];
    const step = async (name: string) => {
      const RUNNER_TEMP = folderWith({ summary: '' });
      const GITHUB_STEP_SUMMARY = join(RUNNER_TEMP, 'summary');
      const script = steps.find((one) => one.name === name)!.run!;
      const outcome = await shell(script, { RUNNER_TEMP, GITHUB_STEP_SUMMARY });
      return { ...outcome, summary: readFileSync(GITHUB_STEP_SUMMARY, 'utf8') };
    };

    edit('overlays/production/canary.yaml', '2.4.1', '2.4.2');
    await shell('git commit -qam canary');
    for (const name of ['Validate', 'Validate charts']) expect((await step(name)).status).toBe(0);
    const compared = await step('Compare');
    expect(compared.status, compared.stderr).toBe(0);
    expect(compared.summary).toMatch(/^### 3 pools restart\.\n[^]*in overlays\/production/);
    expect(compared.summary).not.toContain('staging');

    edit('overlays/production/memory.yaml', '256Mi', '256MB');
    expect((await step('Validate')).stdout).toMatch(
      /^::error file=overlays\/production\/memory.yaml,line=17,/m,
    );
    edit('charts/price-display/values.yaml', 'replicas: 1', 'replicas: -1');
    const charts = await step('Validate charts');
    expect(charts.status).toBe(1);
    expect(charts.stdout).toContain('price-display/templates/set.yaml');
  });
});
