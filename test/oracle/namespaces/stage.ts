import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import type { ApiResponse, TestCluster } from '../../harness/cluster.js';
import { killAtExit } from '../../harness/process.js';
import { until } from '../../harness/until.js';
import type { Loose } from '../seeds.js';
import { childrenOf } from '../server.js';
import { limitRange } from './ranges.js';
import { container, object, type Scene } from './scene.js';
import { workloadsOf } from './toolkit.js';

export interface Verdict {
  outcome: 'refused' | 'warned' | 'admitted';
  reason?: string;
}

const clusterWide = /^(Namespace|Node|\w+Class|ValidatingAdmissionPolicy\w*)$/;
const policyApi = 'admissionregistration.k8s.io/v1';

/** They are on the cluster, and in every input that has a scene's objects. */
export const classes = [
  object('scheduling.k8s.io/v1', 'PriorityClass', 'high', { value: 1000 }),
  object('scheduling.k8s.io/v1', 'PriorityClass', 'low', { value: 1 }),
  object('storage.k8s.io/v1', 'StorageClass', 'fast', { provisioner: 'example.com/fast' }),
  object('storage.k8s.io/v1', 'StorageClass', 'slow', { provisioner: 'example.com/slow' }),
  object('node.k8s.io/v1', 'RuntimeClass', 'sandbox', {
    handler: 'sandbox',
    overhead: { podFixed: { cpu: '250m', memory: '120Mi' } },
    scheduling: { tolerations: [{ key: 'sandbox', operator: 'Exists' }] },
  }),
];

export function namespaceOf(name: string, { labels }: Pick<Scene, 'labels'>): Loose {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } };
}

/** Sets scenes up on a real control plane, and gets its verdicts. It stands in for the controllers. */
export class Stage {
  private markers = 0;

  constructor(private readonly cluster: TestCluster) {}

  async open(): Promise<void> {
    for (const each of classes) await this.create(each);
    const program = join(dirname(this.cluster.binaries.apiServer), 'kube-scheduler');
    const flags = ['--leader-elect=false', '--secure-port=0', '--kube-api-qps=500'];
    const scheduler = spawn(program, [`--kubeconfig=${this.cluster.kubeconfig}`, ...flags], {
      stdio: 'ignore',
    });
    killAtExit(scheduler);
    this.cluster.addClient(scheduler);
  }

  async install(namespace: string, scene: Scene): Promise<void> {
    await this.create(namespaceOf(namespace, scene));
    await this.create(object('v1', 'ServiceAccount', 'default'), namespace);
    const quotas = scene.objects.filter(({ kind }) => kind === 'ResourceQuota');
    for (const each of scene.objects.filter((one) => !quotas.includes(one))) {
      await this.create(each, namespace);
      // Admission taints a new node as not ready.
      if (each.kind === 'Node') await this.patch(pathOf(each), { spec: each.spec });
    }
    for (const quota of quotas) {
      const { hard } = quota.spec;
      const used = Object.fromEntries(Object.keys(hard).map((key) => [key, 0]));
      await this.create(quota, namespace);
      await this.patch(`${pathOf(quota, namespace)}/status`, { status: { hard, used } });
    }
  }

  /**
   * Starts as much as fits of what runs already. `replaced` leaves out the earlier sets but for
   * their claims, as their update does in the end.
   */
  async populate(namespace: string, scene: Scene, replaced: boolean): Promise<void> {
    const { pods = [], sets = [] } = scene.running ?? {};
    const earlier = sets.flatMap((set) => workloadsOf(set, namespace)).flatMap(withAllChildren);
    for (const each of [...pods, ...earlier]) {
      if (!replaced || pods.includes(each) || each.kind === 'PersistentVolumeClaim')
        await this.post(each, namespace);
    }
  }

  /** Tries each workload, its first pod and its claims, and stores none. */
  async serverDryRun(namespace: string, sets: Loose[]): Promise<Verdict> {
    const answers: ApiResponse[] = [];
    for (const workload of sets.flatMap((set) => workloadsOf(set, namespace))) {
      const answer = await this.post(workload, namespace, '?dryRun=All');
      answers.push(answer);
      for (const child of answer.status === 201 ? childrenOf(answer.body) : []) {
        answers.push(await this.post(child, namespace, '?dryRun=All'));
      }
    }
    return verdictOf(answers);
  }

  /** Creates every workload, pod and claim, so that quotas add them up. */
  async run(namespace: string, sets: Loose[]): Promise<Verdict> {
    const claims = await this.cluster.request(
      'GET',
      `/api/v1/namespaces/${namespace}/persistentvolumeclaims`,
    );
    const kept = new Set(claims.body.items.map(({ metadata }: Loose) => metadata.name));
    for (const each of sets
      .flatMap((set) => workloadsOf(set, namespace))
      .flatMap(withAllChildren)) {
      if (kept.has(each.metadata.name)) continue;
      const answer = await this.post(each, namespace);
      if (answer.status !== 201) return verdictOf([answer]);
    }
    return { outcome: 'admitted' };
  }

  /** A pod that the scheduler finds no node for counts as warned of. */
  async schedule(namespace: string, [set]: Loose[]): Promise<Verdict> {
    const [pod] = childrenOf(workloadsOf(set, namespace)[0]);
    const answer = await this.post(pod, namespace);
    return answer.status === 201 ? this.placed(pod, namespace) : verdictOf([answer]);
  }

  async clear(scene: Scene): Promise<void> {
    for (const each of scene.objects.filter(({ kind }) => clusterWide.test(kind))) {
      await this.cluster.request('DELETE', pathOf(each));
    }
  }

  /**
   * Admission and the scheduler work from caches, which follow each kind in order. So they have seen
   * all objects of these kinds once they act on one that was written last.
   */
  async settle(kinds: ReadonlySet<string>): Promise<void> {
    const name = `marker-${++this.markers}`;
    await this.install(name, { objects: [], fromCluster: true, cases: [] });
    const pod = object('v1', 'Pod', name, { spec: { containers: [container('app')] } });
    const says = (probe: Loose, words: string) => async () =>
      String((await this.post(probe, name, '?dryRun=All')).body.message).includes(words);
    if (kinds.has('Node')) {
      const status = { allocatable: { pods: 1 }, capacity: { pods: 1 } };
      const node = object('v1', 'Node', name, {
        metadata: { name, labels: { marker: name } },
        status,
      });
      await this.create(node);
      await this.patch(pathOf(node), { spec: { taints: [] } });
      await this.create({ ...pod, spec: { ...pod.spec, nodeSelector: { marker: name } } }, name);
      await until(
        'the scheduler knows the nodes',
        async () => (await this.placed(pod, name)).outcome === 'admitted',
      );
    }
    if (kinds.has('ResourceQuota')) {
      // A first look that finds nothing is answered from storage, so only a change proves anything.
      const quota = object('v1', 'ResourceQuota', name, { spec: { hard: { secrets: 0 } } });
      const secret = object('v1', 'Secret', name);
      await this.create(quota, name);
      const report = (status: object) => this.patch(`${pathOf(quota, name)}/status`, { status });
      await report({ hard: { secrets: 0 } });
      await until('a quota is seen', says(secret, 'status unknown'));
      await report({ used: { secrets: 0 } });
      await until('its status is seen', says(secret, 'exceeded quota'));
    }
    if (kinds.has('LimitRange')) {
      const range = (cpu: number) => limitRange(name, { type: 'Pod', min: { cpu } });
      await this.create(range(1), name);
      await until('a range is seen', says(pod, 'per Pod is 1'));
      await this.patch(pathOf(range(2), name), range(2));
      await until('its change is seen', says(pod, 'per Pod is 2'));
    }
    if (kinds.has('ValidatingAdmissionPolicy')) {
      const rule = {
        apiGroups: [''],
        apiVersions: ['v1'],
        operations: ['CREATE'],
        resources: ['services'],
      };
      const spec = {
        paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
        matchConstraints: { resourceRules: [{ ...rule, resourceNames: [name] }] },
        validations: [{ expression: 'false', message: 'seen' }],
      };
      const paramRef = { name, parameterNotFoundAction: 'Allow' };
      const binding = { policyName: name, validationActions: ['Deny'], paramRef };
      await this.create(object('v1', 'ConfigMap', name), name);
      await this.create(object(policyApi, 'ValidatingAdmissionPolicy', name, { spec }));
      await this.create(
        object(policyApi, 'ValidatingAdmissionPolicyBinding', name, { spec: binding }),
      );
      const service = object('v1', 'Service', name, { spec: { clusterIP: 'None' } });
      await until('the policies are in force', says(service, 'denied request: seen'));
    }
  }

  private async placed(pod: Loose, namespace: string): Promise<Verdict> {
    let condition: Loose;
    await until('the scheduler has tried a pod', async () => {
      const { status } = (await this.cluster.request('GET', pathOf(pod, namespace))).body;
      return (condition = status.conditions?.find(({ type }: Loose) => type === 'PodScheduled'));
    });
    return condition.status === 'True'
      ? { outcome: 'admitted' }
      : { outcome: 'warned', reason: condition.message };
  }

  private post(sent: Loose, namespace?: string, query = ''): Promise<ApiResponse> {
    return this.cluster.request('POST', collectionOf(sent, namespace) + query, sent);
  }

  private async create(sent: Loose, namespace?: string): Promise<void> {
    const { status, body } = await this.post(sent, namespace);
    if (status !== 201) throw new Error(`${body.message}: ${JSON.stringify(sent)}`);
  }

  private async patch(path: string, patch: object): Promise<void> {
    const { status, body } = await this.cluster.request('PATCH', path, patch);
    if (status !== 200) throw new Error(body.message);
  }
}

/** The pods are for no scheduler, since only admission is to judge them. */
function withAllChildren(workload: Loose): Loose[] {
  const replicas = Array.from({ length: workload.spec.replicas }, (_, index) =>
    childrenOf(workload, index),
  );
  for (const [pod] of replicas) pod.spec.schedulerName = 'none';
  return [workload, ...replicas.flat()];
}

function verdictOf(answers: readonly ApiResponse[]): Verdict {
  const refusal = answers.find(({ status }) => status !== 201);
  if (refusal && ![403, 422].includes(refusal.status))
    throw new Error(`No verdict: ${refusal.body.message}`);
  if (refusal) return { outcome: 'refused', reason: refusal.body.message };
  const reason = answers
    .flatMap(({ warnings }) => warnings)
    .find((warning) => /PodSecurity|ValidatingAdmissionPolicy/.test(warning));
  return { outcome: reason ? 'warned' : 'admitted', reason };
}

function collectionOf({ apiVersion, kind }: Loose, namespace?: string): string {
  const plural = `${kind.toLowerCase().replace(/ss$/, 'sse').replace(/y$/, 'ie')}s`;
  const home = clusterWide.test(kind) ? '' : `/namespaces/${namespace}`;
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${home}/${plural}`;
}

function pathOf(sent: Loose, namespace?: string): string {
  return `${collectionOf(sent, namespace)}/${sent.metadata.name}`;
}
