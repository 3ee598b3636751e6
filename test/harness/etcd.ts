interface Entry {
  key: string;
  value?: string;
  mod_revision: string;
}

const base64 = (text: string) => Buffer.from(text).toString('base64');
const everything = { key: base64('/registry/'), range_end: base64('/registry0') };
const operationsPerTransaction = 128;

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

  async restore(): Promise<void> {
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
