#!/usr/bin/env node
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
  // This file is built into dist/, which is installed beside docs/.
  startServer(createConnection(), { rulesPage: new URL('../docs/rules.md', import.meta.url) });
} else {
  console.error(usage);
  process.exitCode = 2;
}
