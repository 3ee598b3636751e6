import { catalogueSections } from '@yurt-toolkit/core/engine';
import type { CatalogueSection } from '@yurt-toolkit/core/model';
import { definitions } from '@yurt-toolkit/schemas';
import { colours } from '../terminal/index.js';
import { wrap } from './wrap.js';

/** All that can be explained: the kinds, then the rules under their headings. */
export function formatOverview(): string {
  const kinds = new Set(definitions.map(({ kind }) => kind.toLowerCase()));
  const sections = Object.entries<CatalogueSection>(catalogueSections).map(([heading, rules]) => {
    const width = Math.max(...Object.keys(rules).map((id) => id.length));
    const rows = Object.entries(rules).map(
      ([id, { severity, summary }]) => `  ${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}\n`,
    );
    return `${colours.bold(`Rules: ${heading}`)}\n${rows.join('')}`;
  });
  return [`${colours.bold('Kinds')}\n${wrap([...kinds].join(', '), 2)}`, ...sections].join('\n');
}
