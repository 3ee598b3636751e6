import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer, type Server } from 'node:https';
import type { Duplex } from 'node:stream';
import { logFailure, type Logger } from '../runtime/logger.js';
import type { Metrics } from '../runtime/metrics.js';

/** Why a request cannot be read. */
export interface Unreadable {
  readonly code: number;
  readonly message: string;
}

export interface Route {
  readonly largestMebibytes: number;
  /** Never rejects, whatever the review holds. */
  readonly answer: (review: unknown) => object | Promise<object>;
  readonly refuse: (why: Unreadable, review?: unknown) => object;
}

const mebibyte = 1024 * 1024;
/** The longest that an API server waits for any webhook. */
const requestTimeout = 30_000;

/** It completes no handshake until it is given a certificate. */
export function webhookServer(
  routes: ReadonlyMap<string, Route>,
  metrics: Metrics,
  log: Logger,
): Server {
  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?');
    const route = routes.get(path);
    const { code, text } =
      route && request.method === 'POST'
        ? { code: 200, text: await answer(route, request) }
        : misdirected(route ? 405 : 404, [...routes.keys()]);
    if (route) metrics.webhookRequests.inc({ webhook: path, code });
    response.writeHead(code, { 'content-type': 'application/json' }).end(text);
  }

  async function answer(route: Route, request: IncomingMessage): Promise<string> {
    const body = await readBody(request, route.largestMebibytes * mebibyte);
    if (body === undefined) {
      const message = `The request is over the limit of ${route.largestMebibytes} MiB. Send less at once.`;
      return JSON.stringify(route.refuse({ code: 413, message }));
    }
    let review: unknown;
    try {
      review = JSON.parse(body);
      return JSON.stringify(await route.answer(review));
    } catch (error) {
      // JSON.stringify throws a RangeError on nesting that JSON.parse has accepted.
      if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
      const message = 'The request is not JSON, or is nested too deeply. Send a review as JSON.';
      return JSON.stringify(route.refuse({ code: 400, message }, review));
    }
  }

  const timeouts = { requestTimeout, headersTimeout: requestTimeout };
  // Longer than Go keeps an idle connection, so that none is closed just as it is used again.
  return createServer({ ...timeouts, keepAliveTimeout: 120_000 }, (request, response) => {
    handle(request, response).catch((error: unknown) => {
      if (request.complete) logFailure(log, { webhook: request.url }, error);
      response.destroy();
    });
  });
}

/** Closing a server ends only the connections that are past their handshake. This ends them all. */
export function hangUpOnAbort(server: Server, signal: AbortSignal): void {
  server.on('connection', (socket: Duplex) => {
    const hangUp = (): void => void socket.destroy();
    if (signal.aborted) hangUp();
    signal.addEventListener('abort', hangUp);
    socket.once('close', () => signal.removeEventListener('abort', hangUp));
  });
}

/** Undefined if it is too long. The rest is still read, or the sender might miss the answer. */
async function readBody(request: IncomingMessage, limit: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= limit) chunks.push(chunk);
    else chunks.length = 0;
  }
  return size > limit ? undefined : Buffer.concat(chunks).toString();
}

function misdirected(code: number, paths: readonly string[]): { code: number; text: string } {
  const message = `This is not a webhook request. POST a review to one of ${paths.join(', ')}.`;
  const status = { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message };
  return { code, text: JSON.stringify(status) };
}
