import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { until } from './until.js';

interface Entry {
  key: string;
  value?: string;
  mod_revision: string;
}

const base64 = (text: string) => Buffer.from(text).toString('base64');
const everything = { key: base64('/registry/'), range_end: base64('/registry0') };

/**
 * What an API server had stored at one moment. Restoring it takes milliseconds, since no finalizer
 * or webhook has a say, and the running server learns of it through its watches.
 */
export class EtcdSnapshot {
  private constructor(
    private readonly url: string,
    private readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  static async take(url: string): Promise<EtcdSnapshot> {
    return new EtcdSnapshot(url, await entriesOf(url, everything));
  }

  /** A transaction's changes share one version, so a watch that resumes among them misses some. */
  async restore(operationsPerTransaction = 128): Promise<void> {
    const present = await entriesOf(this.url, { ...everything, keys_only: true });
    const added = [...present.keys()].filter((key) => !this.entries.has(key));
    const changed = [...this.entries.values()].filter(
      ({ key, mod_revision }) => present.get(key)?.mod_revision !== mod_revision,
    );
    const operations = [
      ...added.map((key) => ({ request_delete_range: { key } })),
      ...changed.map(({ key, value }) => ({ request_put: { key, value } })),
    ];
    while (operations.length > 0) {
      await call(this.url, 'txn', { success: operations.splice(0, operationsPerTransaction) });
    }
  }
}

/** A deletion has no value. The revision is what Kubernetes calls a `resourceVersion`. */
export interface EtcdWrite {
  readonly key: string;
  readonly value: string | undefined;
  readonly revision: number;
}

/** Every write to etcd, in order. Unlike a watch of the API server, it has no gap when that restarts. */
export class EtcdLog {
  private readonly unread: EtcdWrite[] = [];
  private revision = 0;

  private constructor(private readonly url: string) {}

  static async follow(url: string): Promise<EtcdLog> {
    const log = new EtcdLog(url);
    const allKeys = { key: base64('\0'), range_end: base64('\0') };
    const sent = request(`${url}/v3/watch`, { method: 'POST' });
    sent.end(JSON.stringify({ create_request: { ...allKeys, start_revision: 1 } }));
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    // The stream breaks when etcd is stopped. If that is too early, `read` gives up.
    const lines = createInterface(response).on('error', () => undefined);
    lines.on('line', (line) => log.take(JSON.parse(line).result?.events ?? []));
    return log;
  }

  /** The writes since the last call, up to this moment at least. */
  async read(): Promise<EtcdWrite[]> {
    const answer = await call(this.url, 'range', { key: base64('none') });
    const latest = Number((answer as { header: { revision: string } }).header.revision);
    await until("etcd's log is read", () => this.revision >= latest);
    return this.unread.splice(0);
  }

  private take(events: readonly { kv: Entry }[]): void {
    const decoded = (text: string) => Buffer.from(text, 'base64').toString();
    for (const { key, value, mod_revision } of events.map(({ kv }) => kv)) {
      this.revision = Number(mod_revision);
      const write = { key: decoded(key), value: value && decoded(value), revision: this.revision };
      this.unread.push(write);
    }
  }
}

async function entriesOf(url: string, range: object): Promise<Map<string, Entry>> {
  const { kvs } = (await call(url, 'range', range)) as { kvs: Entry[] };
  return new Map(kvs.map((entry) => [entry.key, entry]));
}

async function call(url: string, method: string, body: object): Promise<unknown> {
  const options = { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`${url}/v3/kv/${method}`, options);
  if (!response.ok) throw new Error(`etcd refused a ${method}: ${await response.text()}`);
  return response.json();
}
