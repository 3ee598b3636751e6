import { readFileSync, writeFileSync } from 'node:fs';
import { rulesPage } from './rules-page.js';

const page = new URL('../docs/rules.md', import.meta.url);

if (!process.argv.includes('--check')) {
  writeFileSync(page, rulesPage());
} else if (readFileSync(page, 'utf8') !== rulesPage()) {
  console.error('docs/rules.md differs from the catalogue. Run "npm run docs".');
  process.exitCode = 1;
}
