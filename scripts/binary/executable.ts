import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'postject';
import { bin } from '../../package.json';

const bundles = 'dist/bundles';
const officialNode = 'Run this with a build from nodejs.org.';

/** Writes a copy of the running Node that holds the launcher and the bundles of `dist/`. */
export async function writeExecutable(file: string, scratch: string): Promise<void> {
  const blob = prepareBlob(scratch);
  // A program that is running cannot be overwritten, but it can be replaced.
  rmSync(file, { force: true });
  copyFileSync(process.execPath, file);
  chmodSync(file, 0o755);
  const isMacOs = process.platform === 'darwin';
  if (isMacOs) execFileSync('codesign', ['--remove-signature', file]);
  await inject(file, 'NODE_SEA_BLOB', blob, {
    sentinelFuse: 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2',
    machoSegmentName: 'NODE_SEA',
  });
  // Apple silicon runs nothing unsigned. This signature is ad hoc, so it needs no certificate.
  if (isMacOs) execFileSync('codesign', ['--sign', '-', file]);
}

function prepareBlob(scratch: string): Buffer {
  const [configFile, output] = [join(scratch, 'sea.json'), join(scratch, 'sea.blob')];
  const assets = Object.fromEntries(
    readdirSync(bundles).map((name) => [name, join(bundles, name)]),
  );
  const config = { main: bin['kubectl-yurt'], output, assets, disableExperimentalSEAWarning: true };
  writeFileSync(configFile, JSON.stringify(config));
  execFileSync(process.execPath, ['--experimental-sea-config', configFile], { stdio: 'pipe' });
  return readFileSync(output);
}

/** Homebrew, conda and most Linux distributions link their Node to libraries that users lack. */
export function checkNodeStandsAlone(): void {
  const isShared = ([name, value]: [string, unknown]): boolean =>
    name.startsWith('node_shared') && String(value) === 'true';
  if (Object.entries(process.config.variables).some(isShared)) {
    stop(`${process.execPath} needs shared libraries that other machines lack. ${officialNode}`);
  }
}

export function nodeLicence(): string {
  // Where Node's archives for Windows and for other systems, and NodeSource's packages, have it.
  const file = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE']
    .map((path) => join(dirname(process.execPath), path))
    .find((path) => existsSync(path) && readFileSync(path, 'utf8').startsWith('Node.js'));
  if (!file) stop(`Node's licence is not installed with ${process.execPath}. ${officialNode}`);
  return `Node.js ${process.version}\n\n${readFileSync(file, 'utf8')}`;
}

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}
