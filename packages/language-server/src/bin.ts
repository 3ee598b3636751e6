import { createRequire } from 'node:module';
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
  const ownPackage = createRequire(import.meta.url).resolve('yurt-toolkit/package.json');
  const rulesPage = new URL('docs/rules.md', pathToFileURL(ownPackage));
  startServer(createConnection(), { rulesPage });
} else {
  console.error(usage);
  process.exitCode = 2;
}
