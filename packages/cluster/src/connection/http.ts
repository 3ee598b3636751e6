import { once } from 'node:events';
import { ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Exchange } from './exchange.js';

/**
 * The agent brings TLS. VS Code replaces `https.request` with one that drops the agent, and with it
 * the kubeconfig's certificates and proxy.
 */
export function send(
  options: RequestOptions,
  body: Buffer | undefined,
  exchange: Exchange,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = new ClientRequest(options, resolve).on('error', reject).end(body);
    exchange.onAbort((reason) => request.destroy(reason));
  });
}

/** Gives `undefined` for a body that is not JSON. */
export async function readJson(response: IncomingMessage): Promise<unknown> {
  // `stream/consumers` goes through a Blob, which costs more than parsing the answer.
  const chunks: Buffer[] = [];
  response.on('data', (chunk: Buffer) => chunks.push(chunk));
  await once(response, 'end');
  const bytes = Buffer.concat(chunks);
  const isPacked = response.headers['content-encoding'] === 'gzip';
  return parseJson((isPacked ? await promisify(gunzip)(bytes) : bytes).toString());
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Yields whole lines only: a last one that was cut short is dropped. */
export async function* readLines(response: IncomingMessage): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of response.setEncoding('utf8')) {
    const [first = '', ...rest] = (chunk as string).split('\n');
    const lines = [unfinished + first, ...rest];
    unfinished = lines.pop() ?? '';
    yield* lines;
  }
}

/** The texts of headers such as `Warning: 299 - "unknown field \"spec.x\""`. */
export function readWarnings(response: IncomingMessage): string[] {
  if (response.headers.warning === undefined) return [];
  const header = Buffer.from(response.headers.warning, 'latin1').toString();
  return [...header.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)].map(([, text = '']) =>
    text.replaceAll(/\\(.)/g, '$1'),
  );
}
