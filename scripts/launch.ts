#!/usr/bin/env node
// Every bin of the package, and the start of the single executable. The name that it is called by
// chooses the program. As CommonJS, it starts no loader of ES modules.
import { readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { getRawAsset, isSea } from 'node:sea';
import { CompiledBundle, runWithSourceMap } from './compiled-bundle.js';

// The executable stands where the package's root would, and holds `dist/bundles/` as its assets.
const { calledAs, dist, read } = isSea()
  ? { calledAs: process.argv0, dist: join(__dirname, 'dist'), read: readAsset }
  : { calledAs: __filename, dist: __dirname, read: readFileSync };

const { name } = parse(calledAs);
if (name === 'kubectl_complete-yurt') process.argv.splice(2, 0, '__complete');
const program = name === 'yurt-language-server' ? name : 'kubectl-yurt';
const bundle = join(dist, 'bundles', `${program}.cjs`);

if (process.env.YURT_DEBUG) runWithSourceMap(bundle, read);
else CompiledBundle.withSavedBytecode(bundle, read).run();

function readAsset(file: string): Buffer {
  return Buffer.from(getRawAsset(basename(file)) as ArrayBuffer);
}
