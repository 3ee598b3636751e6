import { setTimeout as sleep } from 'node:timers/promises';
import { findDefinition, type Release } from '@yurt-toolkit/schemas';
import { type ApiResponse, TestCluster } from '../harness/cluster.js';
import type { EtcdSnapshot } from '../harness/etcd.js';
import { until } from '../harness/until.js';
import type { Loose } from '../oracle/seeds.js';
import { isNamespaced, poolFor, releaseOfTag } from './case.js';
import type { ManagerBuild } from './chart.js';
import { requireOnlyLoopback } from './isolation.js';
import { type StartOptions, UpstreamManager } from './manager.js';
import { seedOf } from './mutants.js';

/** The names of the lab's own sets and daemons begin with this. */
export const probeName = 'lab-probe';

const always = 'nodepool,yurtappset,yurtstaticset,daemonpodupdater';
const in14 = `${always},platformadmin,gatewaypickup,yurtappdaemon,yurtappoverrider`;
/** Those that a case needs. Naming one that a release lacks ends it. */
const controllersByRelease: Partial<Record<Release, string>> = {
  '1.3': `${always},yurtappdaemon,ravenl3`,
  '1.4': in14,
  '1.5': `${in14},loadbalancerset`,
  '1.6': `${in14},loadbalancerset,podbinding`,
  '1.7': `${always},platformadmin,gatewaypickup,loadbalancerset,podbinding,hubleader`,
};

const series = {
  busy: /^(workqueue_depth|controller_runtime_active_workers)/,
  passes: /^controller_runtime_reconcile_total/,
  writes: /^rest_client_requests_total.*code="20.".*method="(POST|PUT|DELETE)"/,
};

function collectionOf(object: Loose): string {
  const { apiVersion, kind, metadata } = object;
  const plural = findDefinition(apiVersion, kind)?.plural ?? `${kind.toLowerCase()}s`;
  const namespace = isNamespaced(object) && metadata?.namespace;
  const root = apiVersion === 'v1' ? 'api' : 'apis';
  return `/${root}/${apiVersion}${namespace ? `/namespaces/${namespace}` : ''}/${plural}`;
}

function pathOf(object: Loose): string {
  return `${collectionOf(object)}/${object.metadata.name}`;
}

/** On a busy machine, that is no verdict. */
function isTimeout({ status, body }: ApiResponse): boolean {
  return status >= 500 && /deadline exceeded|handshake timeout|Timeout/.test(body.message);
}

/** A manager and its control plane, which many experiments use one after another. */
export class Lab {
  private passes = 0;
  private probes = 0;
  private isCacheInDoubt = true;
  private shared: { key: string; snapshot: EtcdSnapshot } | undefined;

  private constructor(
    readonly cluster: TestCluster,
    readonly manager: UpstreamManager,
    readonly release: Release,
    private readonly options: StartOptions,
    private readonly empty: EtcdSnapshot,
  ) {}

  static async open(build: ManagerBuild): Promise<Lab> {
    requireOnlyLoopback();
    const release = releaseOfTag(build.version);
    const cluster = await TestCluster.start();
    const options = {
      controllers: controllersByRelease[release],
      leaderElection: false,
      flags: release === '0.6' ? [] : ['--rest-config-qps=1000', '--rest-config-burst=1000'],
    };
    const manager = await UpstreamManager.start(cluster, build, options);
    return new Lab(cluster, manager, release, options, await cluster.snapshot());
  }

  /** Leaves only these NodePools, and a manager that runs and knows of no others. */
  async reset(pools: readonly Loose[]): Promise<void> {
    const key = JSON.stringify(pools);
    if (this.shared?.key !== key) {
      this.isCacheInDoubt = true;
      await this.restore(this.empty);
      for (const pool of pools) await this.mustCreate(poolFor(this.release, pool));
      await this.settle(pools.length);
      this.shared = { key, snapshot: await this.cluster.snapshot() };
    } else await this.restore(this.shared.snapshot);
    if (this.isCacheInDoubt) await this.checkCache(pools, this.shared.snapshot);
    this.manager.clearLog();
  }

  /**
   * Waits until the manager has begun on each set and daemon that was written so far. Its cache
   * lags by seconds when a watch is broken off, as happens soon after its start.
   */
  async catchUp(): Promise<void> {
    await this.probe('Exists');
  }

  /** Strictly, as kubectl sends it. */
  async create(object: Loose, isDryRun = false): Promise<ApiResponse> {
    const query = `?fieldValidation=Strict${isDryRun ? '&dryRun=All' : ''}`;
    const fresh = { ...object, metadata: { ...object.metadata, resourceVersion: undefined } };
    const response = await this.cluster.request('POST', collectionOf(object) + query, fresh);
    return isTimeout(response) ? this.create(object, isDryRun) : response;
  }

  async mustCreate(object: Loose): Promise<Loose> {
    const { status, body } = await this.create(object);
    if (status !== 201) throw new Error(`${object.kind} was refused: ${body.message}`);
    return body;
  }

  /** As `kubectl replace` does. */
  async replace(object: Loose): Promise<ApiResponse> {
    for (;;) {
      const { resourceVersion } = (await this.get(object))?.metadata ?? {};
      const replacement = { ...object, metadata: { ...object.metadata, resourceVersion } };
      const path = `${pathOf(object)}?fieldValidation=Strict`;
      const response = await this.cluster.request('PUT', path, replacement);
      if (response.status !== 409 && !isTimeout(response)) return response;
    }
  }

  patch(object: Loose, patch: object, subresource = ''): Promise<ApiResponse> {
    return this.cluster.request('PATCH', pathOf(object) + subresource, patch);
  }

  async get(object: Loose, apiVersion = object.apiVersion): Promise<Loose | undefined> {
    const { status, body } = await this.cluster.request('GET', pathOf({ ...object, apiVersion }));
    return status === 200 ? body : undefined;
  }

  /** In all namespaces. */
  async list(apiVersion: string, kind: string): Promise<Loose[]> {
    const { body } = await this.cluster.request('GET', collectionOf({ apiVersion, kind }));
    return (body.items ?? []).map((item: Loose) => {
      delete item.metadata.managedFields;
      return { ...item, apiVersion, kind };
    });
  }

  async workloads(): Promise<Loose[]> {
    const kinds = ['Deployment', 'StatefulSet'];
    const lists = await Promise.all(kinds.map((kind) => this.list('apps/v1', kind)));
    return lists.flat().filter(({ metadata }) => metadata.namespace !== 'kube-system');
  }

  /**
   * Waits until the manager has ended, or has made the passes that `changes` call for and writes
   * no more. It retries some faults for ever, and rewrites some workloads for ever.
   */
  async settle(changes = 0): Promise<void> {
    const first = this.passes;
    for (let quiet = 0, written = -1; this.manager.isRunning;) {
      await this.pauseInLog();
      const sums = await this.manager.metrics(...Object.values(series)).catch(() => undefined);
      if (sums === undefined) continue;
      const [busy = 0, passes = 0, writes = 0] = sums;
      this.passes = passes;
      quiet =
        writes === written ? quiet + Number(busy === 0 || passes > first + 5 * changes + 10) : 0;
      written = writes;
      const afterChanges = passes >= first + changes ? 2 : 6;
      const needed = changes === 0 ? 1 : afterChanges;
      if (quiet >= needed || passes > first + 60 * changes + 100) return;
    }
  }

  /** Stores an object as in a cluster whose manager is not yet installed, and then installs it. */
  async createBeforeInstalling(object: Loose): Promise<void> {
    await this.manager.stop();
    await this.manager.removeWebhooks();
    await until('no webhook is called', async () => (await this.create(object, true)).status < 500);
    await this.mustCreate(object);
    await this.manager.installChart();
    await this.revive().catch((error: unknown) => {
      if (!this.manager.log.includes('panic')) throw error;
    });
    await this.settle(1);
  }

  /** The manager logs as it works, and its log costs much less to look at than its metrics. */
  private async pauseInLog(): Promise<void> {
    for (let looks = 0, size = -1; looks < 10 && size !== this.manager.logSize; looks++) {
      size = this.manager.logSize;
      await sleep(120);
    }
  }

  /**
   * While no manager converts them, the server's cache of another API version misses the removal
   * of NodePools. It gives them to each later manager, until the server is started again.
   */
  private async checkCache(pools: readonly Loose[], snapshot: EtcdSnapshot): Promise<void> {
    const names = pools.map(({ metadata }) => metadata.name).sort();
    await until('the manager knows of just these NodePools', async () => {
      const known = await this.poolsInCache();
      if (known.some((name) => !names.includes(name))) {
        await this.manager.stop();
        await this.cluster.stopApiServer();
        await this.cluster.startApiServer();
      }
      await this.restore(snapshot);
      return known.join() === names.join();
    });
    this.isCacheInDoubt = false;
  }

  private async poolsInCache(): Promise<string[]> {
    const probes = await this.probe('DoesNotExist');
    await this.settle(1);
    const pools = (await this.list('apps/v1', 'Deployment'))
      .filter((each) => probes.includes(each.metadata.ownerReferences?.[0].uid))
      .map(({ metadata }) => metadata.labels['apps.openyurt.io/pool-name']);
    return [...new Set(pools)].sort();
  }

  /**
   * Runs sets and a daemon that select all NodePools or none, and gives their uids. Events keep
   * their order, so a probe's revision shows that the manager has seen all that came before it.
   */
  private async probe(operator: 'Exists' | 'DoesNotExist'): Promise<string[]> {
    const uids: string[] = [];
    for (const family of ['sets', 'alpha-sets', 'daemons']) {
      const [probe] = seedOf(family, `${probeName}-${family}-${this.probes++}`, 1);
      const isRun = findDefinition(probe.apiVersion, probe.kind)!.native.includes(this.release);
      if (!isRun) continue;
      probe.metadata.namespace = 'kube-system';
      if (probe.spec.topology) probe.spec.topology.pools = [];
      else probe.spec.nodepoolSelector = { matchExpressions: [{ key: 'unused', operator }] };
      await until('a probe is admitted', async () => {
        const { status, body } = await this.create(probe);
        return status === 201 ? uids.push(body.metadata.uid) : !this.manager.isRunning;
      });
    }
    const revisions = '/apis/apps/v1/namespaces/kube-system/controllerrevisions';
    await until('the manager has seen the probes', async () => {
      const owners = JSON.stringify((await this.cluster.request('GET', revisions)).body);
      return !this.manager.isRunning || uids.every((uid) => owners.includes(uid));
    });
    return uids;
  }

  /** Twice, since a pass that was under way may still write. */
  private async restore(snapshot: EtcdSnapshot): Promise<void> {
    await snapshot.restore(1);
    await this.settle();
    await snapshot.restore(1);
    await this.revive();
  }

  private async revive(): Promise<void> {
    if (this.manager.isRunning) return;
    this.passes = 0;
    this.isCacheInDoubt = true;
    await this.manager.start(this.options);
  }
}
