// Plain JavaScript on Node's own modules, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = realpathSync(join(dirname(fileURLToPath(import.meta.url)), '..'));

const fingerprintFile = join(root, '.cache', 'built-from');
const sources = ['schemas', 'packages', 'kubectl-plugin', 'scripts'];
const manifests = ['package.json', 'package-lock.json', 'tsconfig.json'];
const notSource = /^(node_modules|generated|dist)$|\.test\.ts$/;

/** Makes `dist/` run the present sources, doing only what is missing. */
export function setUp() {
  install();
  const isCurrent =
    existsSync(fingerprintFile) && readFileSync(fingerprintFile, 'utf8') === fingerprint();
  if (isCurrent && existsSync(join(root, 'dist'))) return;
  console.error('Building yurt-toolkit…');
  build(['generate', 'bundle']);
}

export function install() {
  if (existsSync(join(root, 'node_modules', 'esbuild'))) return;
  // A global or production install hands its settings down to this one.
  const locally = ['--global=false', '--location=project', '--prefix', root, '--dry-run=false'];
  npm(['ci', ...locally, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}

/** Runs npm scripts, and records which sources they saw. */
export function build(scripts) {
  const seen = fingerprint();
  rmSync(fingerprintFile, { force: true });
  for (const script of scripts) {
    npm(['run', '--silent', '--global=false', '--prefix', root, script]);
  }
  mkdirSync(dirname(fingerprintFile), { recursive: true });
  writeFileSync(fingerprintFile, seen);
}

function npm(args) {
  const npmFile = process.env.npm_execpath;
  if (npmFile === undefined) fail('Run this through npm, as in "npm start".');
  // Stdin and stdout belong to the command that is being set up.
  const stdio = ['ignore', process.stderr, process.stderr];
  const { status } = spawnSync(process.execPath, [npmFile, ...args], { cwd: root, stdio });
  if (status !== 0) fail('The set-up failed. If the dependencies have changed, run "npm ci".');
}

function fail(message) {
  console.error(message);
  process.exit(2);
}

function fingerprint() {
  // The saved bytecode serves only the Node that made it.
  const hash = createHash('sha256').update(process.version);
  for (const file of [...manifests, ...sources.flatMap(filesUnder)]) {
    const { size, mtimeMs } = statSync(join(root, file));
    hash.update(`${file} ${size} ${mtimeMs}\n`);
  }
  return hash.digest('hex');
}

function filesUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !notSource.test(name) && !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesUnder(path) : [path];
    });
}
