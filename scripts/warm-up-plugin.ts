// Runs a bundle's `validate` on typical input, clean and faulty, and saves the bytecode that this
// took. Each further function that is saved makes every start a little slower.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CompiledBundle } from './compiled-bundle.js';
import { readRuleFixtures } from './rule-fixtures.js';

const example = readFileSync('examples/storefront.yaml', 'utf8');
const mistakes = [
  ['image:', 'imag:'],
  ['  matchLabels:', 'matchLabels:'],
  ['port: http', 'port: 0'],
] as const;
const commonRules = ['statefulset-unsupported', 'outdated-version', 'wrong-type'];
const fixtures = readRuleFixtures();
const faulty = [
  ...mistakes.map(([from, to]) => example.replace(from, to)),
  ...commonRules.map((rule) => fixtures[rule]?.wrong),
];
const faultyFile = '.cache/warm-up.yaml';
mkdirSync('.cache', { recursive: true });
writeFileSync(faultyFile, faulty.join('\n---\n'));
const examples = readdirSync('examples')
  .filter((name) => name.endsWith('.yaml'))
  .map((name) => join('examples', name));

const bundle = new CompiledBundle(resolve(process.argv[2] ?? ''));
process.argv.splice(2, Infinity, 'validate', ...examples, faultyFile);
bundle.run();
process.once('beforeExit', () => {
  bundle.saveBytecode();
  // Status 1 is the findings that were asked for.
  if (process.exitCode === 1) process.exitCode = 0;
});
