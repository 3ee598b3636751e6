// Runs the language server up to its first diagnostics, and saves the bytecode that this took.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { CompiledBundle } from './compiled-bundle.js';

const example = 'examples/storefront.yaml';
const text = readFileSync(example, 'utf8').replace('replicas: 1', 'replicas: x');
const textDocument = { uri: pathToFileURL(example).href, languageId: 'yaml', version: 1, text };
const rootUri = pathToFileURL('examples').href;
const messages = [
  { id: 1, method: 'initialize', params: { rootUri, capabilities: {} } },
  { method: 'initialized', params: {} },
  { method: 'textDocument/didOpen', params: { textDocument } },
];

const [stdin, stdout] = [new PassThrough(), new PassThrough()];
Object.defineProperties(process, { stdin: { value: stdin }, stdout: { value: stdout } });
const bundle = new CompiledBundle(resolve(process.argv[2] ?? ''));
process.argv.splice(2, Infinity, '--stdio');
bundle.run();

stdout.on('data', (output: Buffer) => {
  if (!output.includes('publishDiagnostics')) return;
  bundle.saveBytecode();
  process.exit(0);
});
for (const message of messages) {
  const body = JSON.stringify({ jsonrpc: '2.0', ...message });
  stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}
