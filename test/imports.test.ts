import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import typescript from 'typescript';
import { expect, it } from 'vitest';

const root = join(import.meta.dirname, '..');
const folders = ['schemas', 'packages', 'kubectl-plugin', 'extension', 'scripts', 'test'];

function sourcesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return path.endsWith('.ts') ? [path] : [];
    return ['node_modules', 'dist', 'generated'].includes(entry.name) ? [] : sourcesIn(path);
  });
}

/** Imports of types and `import()` count too. ESLint holds the order between packages. */
function importsOf(file: string, text: string): string[] {
  return typescript
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, '.ts')));
}

function cyclesAmong(texts: ReadonlyMap<string, string>): string[] {
  const cycles: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, chain: string[]): void => {
    if (chain.includes(file)) cycles.push([...chain.slice(chain.indexOf(file)), file].join(' → '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const next of importsOf(file, texts.get(file) ?? '')) visit(next, [...chain, file]);
  };
  for (const file of texts.keys()) visit(file, []);
  return cycles;
}

it('has no import cycle between files', () => {
  const files = folders.flatMap((folder) => sourcesIn(join(root, folder)));
  const texts = new Map(files.map((file) => [relative(root, file), readFileSync(file, 'utf8')]));
  expect([...texts.keys()]).toContain(join('packages', 'core', 'src', 'model', 'index.ts'));
  expect(cyclesAmong(texts)).toEqual([]);
});

it('finds a cycle through a type, a re-export and a lazy import', () => {
  const texts = new Map([
    ['a.ts', "import type { B } from './b.js';"],
    ['b.ts', "export * from './c.js';"],
    ['c.ts', "export const load = () => import('./a.js');"],
  ]);
  expect(cyclesAmong(texts)).toEqual(['a.ts → b.ts → c.ts → a.ts']);
});
