import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { createConnection } from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { startServer } from './index.js';

const usage = `Usage: yurt-language-server --stdio

Checks and completes OpenYurt YAML for an editor, which starts it and speaks LSP to it.
See docs/editors.md for how to set one up.`;

const flags = process.argv.slice(2);
if (flags.includes('--version')) {
  console.log(version);
} else if (flags.includes('--help') || flags.includes('-h')) {
  console.log(usage);
} else if (flags.includes('--stdio')) {
  // This runs from `dist/bundles/`. A single executable may have been copied without the manual.
  const page = new URL('../../docs/rules.md', pathToFileURL(__filename));
  startServer(createConnection(), { rulesPage: existsSync(page) ? page : undefined });
} else {
  console.error(usage);
  process.exitCode = 2;
}
