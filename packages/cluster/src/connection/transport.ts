import { setMaxListeners } from 'node:events';
import type { IncomingMessage, OutgoingHttpHeaders, RequestOptions } from 'node:http';
import { urlToHttpOptions } from 'node:url';
import { ApiError, ClusterError, hasProblem } from '../errors/errors.js';
import { badAnswerError, networkError, timeoutError } from '../errors/network.js';
import { apiError } from '../errors/status.js';
import { hideSecretValues, oneLine } from '../errors/wording.js';
import { backoff, pause } from './backoff.js';
import { bodyText } from './body.js';
import { type Access, Credentials } from './credentials.js';
import { Exchange } from './exchange.js';
import { parseJson, readJson, readLines, readWarnings, send } from './http.js';
import type { Profile } from './profile.js';

/** Each may be set for a client, and for one call. */
export interface CallOptions {
  /** The call rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** For each attempt; 60 seconds by default, and 0 for no limit. */
  readonly timeoutMilliseconds?: number | undefined;
  /** How often a request that is safe to repeat is repeated; 4 by default. */
  readonly retries?: number | undefined;
  readonly onWarning?: ((warning: string) => void) | undefined;
  /** Told of each failure after which the request is repeated. */
  readonly onRetry?: ((error: ClusterError) => void) | undefined;
}

export interface Request extends CallOptions {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly body?: unknown;
  readonly contentType?: string;
  readonly accept?: string | undefined;
  /** Whether making it twice does no more than making it once. A GET always is. */
  readonly idempotent?: boolean;
  /** Asks for no compression, since the answer is read piece by piece. */
  readonly isUnpacked?: boolean;
}

export interface TransportOptions extends CallOptions {
  readonly userAgent?: string | undefined;
}

const defaultTimeout = 60_000;
const defaultRetries = 4;
const longestRetryDelay = 10_000;

/** JSON over kept-alive connections to one API server. */
export class Transport {
  /** The server's address, fit to print. */
  readonly server: string;
  private readonly address: RequestOptions;
  private readonly basePath: string;
  private readonly compresses: boolean;
  private readonly credentials: Credentials;
  private readonly closing = new AbortController();

  constructor(
    profile: Profile,
    private readonly options: TransportOptions,
  ) {
    const { server, disableCompression } = profile.endpoint;
    this.server = server.origin;
    this.address = urlToHttpOptions(server);
    this.basePath = server.pathname.replace(/\/$/, '');
    this.compresses = !disableCompression;
    this.credentials = new Credentials(profile, this.closing.signal);
    setMaxListeners(0, this.closing.signal);
    options.signal?.addEventListener('abort', this.close);
    if (options.signal?.aborted) this.close();
  }

  /** Gets credentials with no limit of time, since an exec plugin may wait for a person. */
  async signIn(): Promise<void> {
    await this.credentials.current();
  }

  async request(request: Request): Promise<{ code: number; body: unknown }> {
    const exchange = this.begin(request);
    try {
      return await this.attempt(request, exchange, async (response) => {
        const body = await readJson(response);
        if (body === undefined) throw badAnswerError(this.server, 'JSON');
        return { code: response.statusCode ?? 0, body };
      });
    } finally {
      exchange.end();
    }
  }

  /** Yields the JSON value on each line of an answer, and fails if it falls silent for too long. */
  async *stream(request: Request, silenceMilliseconds: number): AsyncGenerator {
    const exchange = this.begin(request);
    try {
      const response = await this.openStream(request, exchange);
      this.limit(exchange, silenceMilliseconds);
      for await (const line of readLines(response)) {
        exchange.failAfter(0);
        yield parseJson(line);
        this.limit(exchange, silenceMilliseconds);
      }
    } catch (error) {
      throw this.explain(error, exchange);
    } finally {
      exchange.end();
    }
  }

  /** Yields the bytes of an answer as they come, however long it is silent in between. */
  async *download(request: Request): AsyncGenerator<Buffer> {
    const exchange = this.begin(request);
    try {
      const response = await this.openStream({ ...request, accept: '*/*' }, exchange);
      exchange.failAfter(0);
      yield* response as AsyncIterable<Buffer>;
    } catch (error) {
      throw this.explain(error, exchange);
    } finally {
      exchange.end();
    }
  }

  /** Waits, unless the signal aborts or the transport is closed first. */
  async pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
    const exchange = this.begin({ signal });
    try {
      await pause(milliseconds, exchange.signal);
    } finally {
      exchange.end();
    }
  }

  readonly close = (): void => {
    this.options.signal?.removeEventListener('abort', this.close);
    this.closing.abort(this.options.signal?.reason);
    this.credentials.close();
  };

  private begin({ signal }: CallOptions): Exchange {
    // One signal often serves hundreds of calls at once, which is no leak.
    if (signal) setMaxListeners(0, signal);
    return new Exchange(signal, this.closing.signal);
  }

  private openStream(request: Request, exchange: Exchange): Promise<IncomingMessage> {
    const unpacked = { ...request, isUnpacked: true };
    return this.attempt(unpacked, exchange, (opened) => Promise.resolve(opened));
  }

  private limit(exchange: Exchange, milliseconds: number): void {
    exchange.failAfter(milliseconds, () => {
      this.credentials.dropIdleConnections();
      return timeoutError(this.server, milliseconds);
    });
  }

  private async attempt<T>(
    request: Request,
    exchange: Exchange,
    read: (response: IncomingMessage) => Promise<T>,
  ): Promise<T> {
    const { options } = this;
    const timeout = request.timeoutMilliseconds ?? options.timeoutMilliseconds ?? defaultTimeout;
    const retries = request.retries ?? options.retries ?? defaultRetries;
    let failures = 0;
    let renewed = false;
    for (;;) {
      if (exchange.isAborted) throw exchange.signal.reason;
      this.limit(exchange, timeout);
      const access = this.credentials.current();
      try {
        return await read(await this.open(request, await exchange.race(access), exchange));
      } catch (thrown) {
        const error = this.explain(thrown, exchange);
        exchange.failAfter(0);
        if (hasProblem(error, 'unauthorized') && !renewed) {
          renewed = true;
          this.credentials.reject(access);
          continue;
        }
        if (!(error instanceof ClusterError)) throw error;
        if (++failures > retries || !isSafeToRetry(request, error)) throw error;
        (request.onRetry ?? options.onRetry)?.(error);
        await pause(retryDelay(error, failures), exchange.signal);
      }
    }
  }

  private async open(
    request: Request,
    access: Access,
    exchange: Exchange,
  ): Promise<IncomingMessage> {
    const { method, path, body } = request;
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(request.query ?? {})) {
      if (value !== undefined) query.set(name, String(value));
    }
    // With a string for a body, Node would encode the headers a second time.
    const bytes = body === undefined ? undefined : Buffer.from(bodyText(body));
    const headers: OutgoingHttpHeaders = {
      accept: request.accept ?? 'application/json',
      'user-agent': this.options.userAgent ?? 'yurt-toolkit',
      ...access.headers,
    };
    if (this.compresses && !request.isUnpacked) headers['accept-encoding'] = 'gzip';
    if (bytes !== undefined) {
      headers['content-type'] = request.contentType ?? 'application/json';
      headers['content-length'] = bytes.length;
    }
    const { protocol, hostname, port } = this.address;
    const options = {
      protocol,
      hostname,
      port,
      method,
      path: `${this.basePath}${path}${query.size > 0 ? `?${query.toString()}` : ''}`,
      headers,
      secureContext: protocol === 'https:' ? access.tlsContext() : undefined,
      ...access.route,
    };
    const response = await send(options, bytes, exchange);
    const onWarning = request.onWarning ?? this.options.onWarning;
    for (const warning of readWarnings(response)) {
      onWarning?.(oneLine(hideSecretValues(warning, body)));
    }
    const code = response.statusCode ?? 0;
    if (code < 300) return response;
    const answer = await readJson(response);
    const retryAfter = response.headers['retry-after'];
    throw apiError({ server: this.server, path, code, answer, sent: body, retryAfter });
  }

  private explain(error: unknown, exchange: Exchange): unknown {
    if (exchange.isAborted) return exchange.signal.reason;
    return error instanceof ClusterError ? error : networkError(error, this.server);
  }
}

/** A 429 is given before the request is looked at. After any other failure it may have been made. */
function isSafeToRetry(request: Request, error: ClusterError): boolean {
  if (hasProblem(error, 'throttled')) return true;
  if (request.method !== 'GET' && request.idempotent !== true) return false;
  if (!(error instanceof ApiError)) return hasProblem(error, 'interrupted');
  const { code, message, retryAfterSeconds } = error.status;
  const isPassing = code > 501 || retryAfterSeconds !== undefined || message.includes('etcdserver');
  return error.problem === 'server' && isPassing && !message.includes('too large');
}

function retryDelay(error: ClusterError, failures: number): number {
  const asked = error instanceof ApiError ? (error.status.retryAfterSeconds ?? 0) * 1000 : 0;
  return Math.min(Math.max(asked, backoff(failures, longestRetryDelay)), longestRetryDelay);
}
