// The language server's process. The editor starts it with its own Node.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startServer } from '@yurt-toolkit/language-server';
import { createConnection, ProposedFeatures } from 'vscode-languageserver/node';
import { packagedFiles } from './packaged-files.js';

startServer(createConnection(ProposedFeatures.all), {
  rulesPage: pathToFileURL(join(__dirname, packagedFiles.rules)),
});
