// Builds the VSIX, in the project's root or at the path that is given as an argument.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { name, version } from '../../package.json';
import { bundleOptions, withoutApiTypes } from '../../scripts/bundle-options.js';
import { bundledLicences } from '../../scripts/licences.js';
import { rulesPage } from '../../scripts/rules-page.js';
import { icon, main } from '../package.json';
import { packagedFiles } from '../src/packaged-files.js';
import { packagedManifest } from './manifest.js';

/** The client's minimatch is published as one file, with its dependencies in it. */
const insideMinimatch = ['@isaacs/nonrecursive-glob-match', 'balanced-match', 'brace-expansion'];

const packagePath = resolve(process.argv[2] ?? `${name}-${version}.vsix`);
const staging = mkdtempSync(join(tmpdir(), 'yurt-extension-'));

try {
  await stage();
  await createVSIX({
    cwd: staging,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  rmSync(staging, { recursive: true });
}

async function stage(): Promise<void> {
  const { metafile } = await build({
    ...bundleOptions,
    entryPoints: {
      [parse(main).name]: 'extension/src/client-main.ts',
      [parse(packagedFiles.server).name]: 'extension/src/server-main.ts',
      [parse(packagedFiles.cluster).name]: 'extension/src/cluster/session.ts',
    },
    plugins: [withoutApiTypes],
    // It serves only to call `createRequire`, which takes a path as well as a URL.
    define: { 'import.meta.url': '__filename' },
    outdir: staging,
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    external: ['vscode'],
    metafile: true,
  });
  for (const path of packagedFiles.manual) cpSync(path, join(staging, path), { recursive: true });
  const written = {
    'package.json': JSON.stringify(packagedManifest(), undefined, 2),
    'README.md': withoutImages(readFileSync('extension/README.md', 'utf8')),
    'THIRD-PARTY-LICENSES.txt': bundledLicences([metafile], insideMinimatch),
    [packagedFiles.rules]: rulesPage(),
  };
  for (const [file, text] of Object.entries(written)) writeFileSync(join(staging, file), text);
  cpSync(join('extension', packagedFiles.media), join(staging, packagedFiles.media), {
    recursive: true,
  });
  cpSync('LICENSE', join(staging, 'LICENSE'));
  cpSync(join('extension', icon), join(staging, icon));
}

/** An extension's page loads images only from the web, and would show these as broken. */
function withoutImages(markdown: string): string {
  return markdown.replace(/^!\[.*\]\(.*\)\s*/gm, '');
}
