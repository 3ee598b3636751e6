import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findKubectl, findOnPath, lacks } from '../harness/binaries.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { kill, run } from '../harness/process.js';
import { misindentedSet, pool } from '../cli/manifests.js';

const kubectl = findKubectl()!;
const timeout = 900_000;

/** Without the settings that `npm test` hands down, which would point back at the checkout. */
const outsideNpm = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) =>
      /^(npm_(config_(local_|global_)?prefix|package_|lifecycle_)|INIT_CWD)/.test(name),
    )
    .map((name) => [name, undefined]),
);

async function npm(cwd: string, ...args: string[]) {
  const npmFile = process.env.npm_execpath?.replace('npx-cli', 'npm-cli') ?? findOnPath('npm')!;
  const env = { ...outsideNpm, npm_config_prefer_offline: 'true', npm_config_audit: 'false' };
  const outcome = await run(process.execPath, [npmFile, ...args], { cwd, env });
  expect(outcome.status, outcome.stderr).toBe(0);
  return outcome;
}

const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd }).toString();

/** A git repository of the project's files as they stand, with nothing installed or built. */
function copyProject(folder: string): void {
  const listed = git(projectRoot, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed
    .split('\0')
    .filter((file) => file && existsSync(join(projectRoot, file)))) {
    cpSync(join(projectRoot, file), join(folder, file));
  }
  git(folder, 'init', '--quiet');
  commitAll(folder);
}

function commitAll(folder: string): void {
  git(folder, 'add', '--all');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  git(folder, ...identity, 'commit', '--quiet', '--no-gpg-sign', '--message=Copy');
}

async function expectPluginIn(binFolder: string) {
  const cwd = folderWith({ 'set.yaml': misindentedSet });
  const env = { PATH: [binFolder, dirname(process.execPath)].join(delimiter) };
  const plugin = (...args: string[]) => run(kubectl, ['yurt', ...args], { cwd, env });
  const found = await plugin('validate', '-f', 'set.yaml');
  expect(found.status, found.stderr).toBe(1);
  expect(found.stdout).toContain('set.yaml:17:9: error: ');
  expect((await plugin('validate', '--fix', '-f', 'set.yaml')).status).toBe(0);
  expect((await plugin('render', '-f', 'set.yaml')).stdout).toContain('kind: StatefulSet');
  const completed = await run(kubectl, ['__complete', 'yurt', 'val'], { env });
  expect(completed.stdout).toMatch(/^validate\t/);
}

async function expectLanguageServerIn(binFolder: string) {
  const env = { PATH: dirname(process.execPath) };
  const params = { processId: null, rootUri: null, capabilities: {} };
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  const server = spawn(join(binFolder, 'yurt-language-server'), ['--stdio'], { env });
  onTestFinished(() => kill(server));
  let answer = '';
  server.stdout.setEncoding('utf8').on('data', (text) => (answer += text));
  server.stdin.write(`Content-Length: ${request.length}\r\n\r\n${request}`);
  await expect.poll(() => answer).toContain('"hoverProvider"');
}

async function expectTypedImportIn(project: string) {
  const program = `import { type Diagnostic, validate } from 'yurt-toolkit/core';
import { type ControllerOptions, startController } from 'yurt-toolkit/controller';
const [first]: readonly Diagnostic[] = validate(${JSON.stringify(pool('a', 'Fog'))}).diagnostics;
// @ts-expect-error A line is a number.
const line: string | undefined = first?.line;
console.log(line);
const options: ControllerOptions = { controllers: 'nodepol' };
await startController(options).catch((error: Error) => console.log(error.message));
`;
  writeFileSync(join(project, 'main.mts'), program);
  const tsc = join(projectRoot, 'node_modules/typescript/bin/tsc');
  const flags = ['--strict', '--module', 'nodenext', '--skipLibCheck', 'false'];
  const compiled = await run(process.execPath, [tsc, ...flags, 'main.mts'], { cwd: project });
  expect(compiled).toMatchObject({ status: 0, stdout: '' });
  expect((await run(process.execPath, ['main.mjs'], { cwd: project })).stdout).toMatch(
    /^6\n.*Did you mean "nodepool"/,
  );
}

describe('a fresh clone', { timeout }, () => {
  test('npm start sets itself up, once, and again when a source changes', async () => {
    const clone = folderWith();
    copyProject(clone);
    const first = await npm(clone, 'start', '--silent');
    expect(first.stdout).toMatch(/^Checked \d+ resources .*no problems.*\n$/);

    const args = ['start', '--silent', '--', 'validate', 'pools.yaml', '-o', 'json'];
    const second = await npm(join(clone, 'examples'), ...args);
    expect(JSON.parse(second.stdout).summary.resources).toBe(3);
    expect(second.stderr).not.toContain('Building');

    const source = join(clone, 'kubectl-plugin/src/cli/program.ts');
    writeFileSync(source, readFileSync(source, 'utf8').replace('Write, check', 'Edited, check'));
    expect((await npm(clone, 'start', '--', '--help')).stdout).toContain('Edited, check');
  });
});

describe.skipIf(lacks(kubectl, 'kubectl'))('the package', { timeout }, () => {
  let scratch: string;
  let clone: string;
  const isWindows = process.platform === 'win32';
  const gitUrl = () => `git+${pathToFileURL(clone)}`;
  const binsOf = (prefix: string) => (isWindows ? prefix : join(prefix, 'bin'));

  // The one real build. Every later install runs the same scripts around a copy of its output.
  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), 'yurt-install-'));
    clone = join(scratch, 'clone');
    copyProject(clone);
    await npm(scratch, 'install', '--global', '--prefix', join(scratch, 'global'), gitUrl());

    const built = join(scratch, 'global', isWindows ? '' : 'lib', 'node_modules/yurt-toolkit/dist');
    const copying = `require('fs').cpSync(${JSON.stringify(built)}, 'dist', { recursive: true });`;
    writeFileSync(join(clone, 'copy-build.cjs'), copying);
    await npm(clone, 'pkg', 'set', 'scripts.build=node copy-build.cjs');
    commitAll(clone);
  }, timeout);
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));

  async function expectLocalInstallFrom(source: string) {
    const project = folderWith({ 'package.json': '{}' });
    await npm(project, 'install', source);
    await expectPluginIn(join(project, 'node_modules', '.bin'));
    await expectLanguageServerIn(join(project, 'node_modules', '.bin'));
    await expectTypedImportIn(project);
    const component = join(project, 'node_modules/yurt-toolkit/kustomize/kustomization.yaml');
    expect(readFileSync(component, 'utf8')).toContain('kind: Component');
    const licences = join(project, 'node_modules/yurt-toolkit/dist/THIRD-PARTY-LICENSES.txt');
    expect(readFileSync(licences, 'utf8')).toMatch(/^commander .*Permission is hereby granted/ms);
  }

  test('installs from a git URL, globally and locally', async () => {
    await expectPluginIn(binsOf(join(scratch, 'global')));
    await expectLocalInstallFrom(gitUrl());
  });

  test('installs from a tarball, globally and locally', async () => {
    const folder = folderWith();
    const { stdout } = await npm(clone, 'pack', '--silent', '--pack-destination', folder);
    const [tarball, prefix] = [join(folder, stdout.trim()), join(folder, 'global')];
    await npm(folder, 'install', '--global', '--prefix', prefix, tarball);
    await expectPluginIn(binsOf(prefix));
    await expectLocalInstallFrom(tarball);
  });
});
