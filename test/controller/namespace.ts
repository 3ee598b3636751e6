/* eslint-disable @typescript-eslint/no-explicit-any -- tests reach into any object */
import { expect } from 'vitest';
import type { TestCluster } from '../harness/cluster.js';

export const poolLabel = 'apps.openyurt.io/pool-name';
export const revisionLabel = 'apps.openyurt.io/controller-revision-hash';
export const setLabel = 'apps.openyurt.io/ref-yurtappset';
export const nodeLabel = 'apps.openyurt.io/nodepool';

type Kind = { apiVersion: string; kind: string };
type Named = Kind & { metadata: { name?: string } };

export const deployments: Kind = { apiVersion: 'apps/v1', kind: 'Deployment' };
export const statefulSets: Kind = { apiVersion: 'apps/v1', kind: 'StatefulSet' };
export const replicaSets: Kind = { apiVersion: 'apps/v1', kind: 'ReplicaSet' };
export const revisions: Kind = { apiVersion: 'apps/v1', kind: 'ControllerRevision' };
export const pods: Kind = { apiVersion: 'v1', kind: 'Pod' };

let opened = 0;

/** A namespace of one test's own. */
export class TestNamespace {
  private constructor(
    readonly cluster: TestCluster,
    readonly name: string,
  ) {}

  static async open(cluster: TestCluster): Promise<TestNamespace> {
    const ns = new TestNamespace(cluster, `ns-${++opened}`);
    await ns.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: ns.name } });
    return ns;
  }

  path({ apiVersion, kind }: Kind, name = ''): string {
    const isClusterWide = /^(NodePool|Namespace|CustomResourceDefinition|.*WebhookConfiguration)$/;
    const scope = isClusterWide.test(kind) ? '' : `/namespaces/${this.name}`;
    const root = apiVersion === 'v1' ? '/api' : '/apis';
    return `${root}/${apiVersion}${scope}/${kind.toLowerCase()}s${name && `/${name}`}`;
  }

  create<T extends Kind>(object: T, manager = 'test'): Promise<any> {
    return this.send('POST', `${this.path(object)}?fieldManager=${manager}`, object);
  }

  /** The object that a create would store, or the `Status` of its refusal. */
  async dryRun(object: Kind): Promise<any> {
    return (await this.cluster.request('POST', `${this.path(object)}?dryRun=All`, object)).body;
  }

  /** Undefined if it is gone. */
  async get(object: Named): Promise<any> {
    const { status, body } = await this.cluster.request('GET', this.pathOf(object));
    return status === 404 ? undefined : body;
  }

  async list(kind: Kind): Promise<any[]> {
    const { items } = await this.send('GET', this.path(kind));
    return items.map((item: object) => ({ ...kind, ...item }));
  }

  /** A merge patch, or a JSON patch if it is a list. */
  patch(object: Named, patch: object, subresource = ''): Promise<any> {
    const type = `application/${Array.isArray(patch) ? 'json' : 'merge'}-patch+json`;
    return this.send('PATCH', `${this.pathOf(object)}${subresource}`, patch, type);
  }

  delete(object: Named, propagationPolicy = 'Background'): Promise<unknown> {
    return this.send('DELETE', this.pathOf(object), { propagationPolicy });
  }

  async kubectl(...args: string[]): Promise<void> {
    const { status, stderr } = await this.cluster.kubectl(['-n', this.name, ...args]);
    if (status !== 0) throw new Error(stderr);
  }

  async byPool(kind = deployments): Promise<Record<string, any>> {
    const items = await this.list(kind);
    return Object.fromEntries(items.map((item) => [item.metadata.labels?.[poolLabel], item]));
  }

  /** The pool of each workload, so that a duplicate shows. */
  async pools(kind = deployments): Promise<string[]> {
    return (await this.list(kind)).map(({ metadata }) => metadata.labels?.[poolLabel]).sort();
  }

  /** Waits until the controller has reported on the object's present spec, and gives the object. */
  async observed(object: Named): Promise<any> {
    let now: any;
    const isObserved = async () => {
      now = await this.get(object);
      return now.status?.observedGeneration === now.metadata.generation;
    };
    await expect.poll(isObserved).toBe(true);
    return now;
  }

  async run(object: Named): Promise<any> {
    return this.observed(await this.create(object));
  }

  async edit(object: Named, patch: object): Promise<any> {
    return this.observed(await this.patch(object, patch));
  }

  async condition(object: Named, type: string): Promise<any> {
    return (await this.get(object)).status?.conditions?.find((each: any) => each.type === type);
  }

  /** Each as `Type Reason: message`. */
  async events({ kind, metadata }: Named): Promise<string[]> {
    return (await this.list({ apiVersion: 'v1', kind: 'Event' }))
      .filter(({ involvedObject }) => involvedObject.kind === kind)
      .filter(({ involvedObject }) => involvedObject.name === metadata.name)
      .map(({ type, reason, message }) => `${type} ${reason}: ${message}`);
  }

  /** Does what kubelets would. */
  async readyPods(): Promise<void> {
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    const { items } = await this.send(
      'GET',
      `${this.path(pods)}?fieldSelector=status.phase=Pending`,
    );
    for (const { metadata } of items) {
      await this.cluster.request('PATCH', `${this.path(pods, metadata.name)}/status`, { status });
    }
  }

  /** The garbage collector orphans only the dependents that it has heard of. */
  async untilCollectorKnowsAll(): Promise<void> {
    const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'gone', uid: 'gone' }];
    const metadata = { name: 'garbage', ownerReferences };
    const labels = { app: 'garbage' };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'a', image: 'a' }] } };
    const spec = { replicas: 0, selector: { matchLabels: labels }, template };
    for (const garbage of [
      { ...deployments, metadata, spec },
      { ...revisions, metadata, data: {}, revision: 1 },
    ]) {
      await this.create(garbage);
      await expect.poll(() => this.get(garbage)).toBeUndefined();
    }
  }

  private pathOf(object: Named): string {
    return this.path(object, object.metadata.name);
  }

  private async send(method: string, path: string, body?: unknown, type?: string): Promise<any> {
    const answer = await this.cluster.request(method, path, body, type);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.body.message}`);
    return answer.body;
  }
}
