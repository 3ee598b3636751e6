// Runs `validate` on typical input, clean and faulty, and saves the bytecode that this took.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { ChunkLoader } from '../kubectl-plugin/src/bin/chunk-loader.js';

const example = readFileSync('examples/storefront.yaml', 'utf8');
const mistakes = [
  ['image:', 'imag:'],
  ['  matchLabels:', 'matchLabels:'],
  ['port: http', 'port: 0'],
] as const;
const faultyFile = '.cache/warm-up.yaml';
mkdirSync('.cache', { recursive: true });
writeFileSync(faultyFile, mistakes.map(([from, to]) => example.replace(from, to)).join('---\n'));

const loader = new ChunkLoader(createRequire(import.meta.url));
process.argv.splice(2, Infinity, 'validate', 'examples', faultyFile);
loader.load(resolve('dist/plugin/kubectl-yurt.js'));
process.once('beforeExit', () => {
  loader.saveBytecode();
  // Status 1 is the findings that were asked for.
  if (process.exitCode === 1) process.exitCode = 0;
});
