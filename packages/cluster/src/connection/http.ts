import { ClientRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { urlToHttpOptions } from 'node:url';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

/**
 * The agent brings TLS. VS Code replaces `https.request` with one that drops the agent, and with it
 * the kubeconfig's certificates and proxy.
 */
export function send(url: URL, options: RequestOptions, body?: Buffer): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    new ClientRequest({ ...urlToHttpOptions(url), ...options }, resolve)
      .on('error', reject)
      .end(body);
  });
}

/** Gives `undefined` for a body that is not JSON. */
export async function readJson(response: IncomingMessage): Promise<unknown> {
  const bytes = await buffer(response);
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
