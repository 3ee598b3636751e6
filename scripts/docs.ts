// `npm run docs` writes the generated parts of the manual. With `--check`, it only compares them.
import { readFileSync, writeFileSync } from 'node:fs';
import {
  chartValuesSection,
  commandsSection,
  editorCommandsSection,
  editorSettingsSection,
  limitsSection,
  metricsSection,
  settingsSection,
} from './reference-sections.js';
import { rulesPage } from './rules-page.js';

const generatedPart =
  /(<!-- "npm run docs" writes .*? -->\n).*?(<!-- End of generated text\. -->)/s;

function withSection(page: string, section: string): string {
  if (!generatedPart.test(page))
    throw new Error('A page has lost the marks of its generated part.');
  return page.replace(generatedPart, (_, start: string, end: string) =>
    [start, section, '', end].join('\n'),
  );
}

const pages: Record<string, (present: string) => string> = {
  'docs/commands.md': (page) => withSection(page, commandsSection()),
  'docs/configuration.md': (page) => withSection(page, settingsSection()),
  'docs/controller.md': (page) => withSection(page, chartValuesSection()),
  'docs/controller-reference.md': (page) => withSection(page, metricsSection()),
  'docs/editors.md': (page) => withSection(page, editorSettingsSection()),
  'docs/limits.md': (page) => withSection(page, limitsSection()),
  'docs/rules.md': rulesPage,
  'extension/README.md': (page) => withSection(page, editorCommandsSection()),
};

for (const [path, rewrite] of Object.entries(pages)) {
  const file = new URL(`../${path}`, import.meta.url);
  const present = readFileSync(file, 'utf8');
  const wanted = rewrite(present);
  if (!process.argv.includes('--check')) {
    writeFileSync(file, wanted);
  } else if (present !== wanted) {
    console.error(`${path} differs from the code. Run "npm run docs".`);
    process.exitCode = 1;
  }
}
