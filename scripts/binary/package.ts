// Builds the single executable and its archive, in `release/` or the folder given as an argument.
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { create as createTar } from 'tar';
import { files } from '../../package.json';
import { licenceSeparator } from '../licences.js';
import { checkNodeStandsAlone, nodeLicence, writeExecutable } from './executable.js';
import { describeArchives } from './krew.js';
import { archiveName, executableName, thisPlatform } from './platforms.js';

const release = process.argv[2] ?? 'release';
const executable = executableName(thisPlatform);
const archive = join(release, archiveName(thisPlatform));
const licences = 'THIRD-PARTY-LICENSES.txt';
/** What npm's package holds beside its code. */
const companions = ['README.md', 'LICENSE', ...files.filter((path) => path !== 'dist')];

checkNodeStandsAlone();
const licenceTexts = [readFileSync(join('dist', licences), 'utf8').trim(), nodeLicence()];
mkdirSync(release, { recursive: true });
writeFileSync(join(release, licences), licenceTexts.join(licenceSeparator));

const scratch = mkdtempSync(join(tmpdir(), 'yurt-binary-'));
try {
  await writeExecutable(join(release, executable), scratch);
  await writeArchive(join(scratch, 'archive'));
} finally {
  rmSync(scratch, { recursive: true });
}
describeArchives(release, process.env.YURT_DOWNLOAD_URL);
console.log(`Wrote ${join(release, executable)}, ${archive}, its checksum and krew's manifest.`);

/** It holds no links, because krew refuses an archive with one. */
async function writeArchive(staging: string): Promise<void> {
  for (const path of companions) cpSync(path, join(staging, path), { recursive: true });
  for (const name of [executable, licences]) cpSync(join(release, name), join(staging, name));
  const options = { file: archive, cwd: staging, gzip: true, portable: true };
  await createTar(options, readdirSync(staging));
}
