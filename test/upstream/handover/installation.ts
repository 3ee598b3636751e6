import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { TestCluster } from '../../harness/cluster.js';
import { pluginFile } from '../../harness/plugin.js';
import { type Outcome, run } from '../../harness/process.js';
import { findHelm } from '../../harness/tools.js';
import { until } from '../../harness/until.js';
import type { Loose } from '../../oracle/seeds.js';
import { startPendingPods } from '../../playground/kubelet.js';
import { releaseOfTag } from '../case.js';
import type { ManagerBuild } from '../chart.js';
import { ownerPermissions, UpstreamManager, webhookUrl } from '../manager.js';

const managerPath = '/apis/apps/v1/namespaces/kube-system/deployments/yurt-manager';
const service = /service:\n(?: +(?:name|namespace): .*\n){2} +path: (.*)/g;

/**
 * OpenYurt as Helm installs it, with a shell for an operator's commands. In place of a kubelet, this
 * runs the manager that the Deployment asks for, and reports all other pods as ready.
 */
export class Installation {
  /** While this is set, new pods stay pending. */
  holdsPods = false;
  private running: { manager: UpstreamManager; template: string } | undefined;
  private isOpen = true;
  private kubelet: Promise<void> | undefined;

  private constructor(
    readonly cluster: TestCluster,
    private readonly builds: readonly ManagerBuild[],
  ) {}

  /** Installs the first. The shell finds each one's source as `openyurt-RELEASE`. */
  static async open(...builds: ManagerBuild[]): Promise<Installation> {
    const installation = new Installation(await TestCluster.start(), builds);
    for (const build of builds) installation.copyChart(build);
    const plugin = `#!/bin/sh\nexec "${process.execPath}" "${pluginFile}" "$@"\n`;
    chmodSync(installation.write('bin/kubectl-yurt', plugin), 0o755);
    installation.write(
      'owners.json',
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items: ownerPermissions }),
    );
    await installation.must('kubectl create -f owners.json');
    await installation.must(`helm install yurt-manager ${chartOf(builds[0])} -n kube-system`);
    installation.cluster.startControllerManager();
    installation.kubelet = installation.startPods();
    return installation;
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await this.kubelet;
    await this.cluster.stop();
  }

  write(name: string, text: string): string {
    const file = join(this.cluster.folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  }

  /** Runs a command, and then the manager as that has left its Deployment. */
  async sh(command: string): Promise<Outcome> {
    const { folder, kubeconfig, binaries } = this.cluster;
    const tools = [join(folder, 'bin'), dirname(binaries.kubectl), dirname(findHelm()!)];
    const PATH = [...tools, process.env.PATH].join(delimiter);
    const env = { PATH, HOME: folder, KUBECONFIG: kubeconfig, NO_COLOR: '1' };
    const outcome = await run('bash', ['-o', 'pipefail', '-c', command], { cwd: folder, env });
    await this.followDeployment();
    return outcome;
  }

  async must(command: string): Promise<string> {
    const { status, stdout, stderr } = await this.sh(command);
    expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    return stdout + stderr;
  }

  /** In the namespace `default`, if the kind has namespaces. */
  async list(resources: string): Promise<Loose[]> {
    const { stdout } = await this.cluster.kubectl(['get', resources, '-o=json']);
    return JSON.parse(stdout).items;
  }

  /** The names of the workloads that each pod, by its UID, belongs to, once no rollout is under way. */
  async settledPods(): Promise<Map<string, string>> {
    await this.managerIsIdle();
    const isRolledOut = ({ metadata, spec, status }: Loose): boolean =>
      status.observedGeneration === metadata.generation &&
      [status.replicas, status.updatedReplicas, status.readyReplicas].every(
        (count = 0) => count === spec.replicas,
      );
    await until('all workloads are ready', async () =>
      (await this.list('deployments,statefulsets')).every(isRolledOut),
    );
    const pods = await this.list('pods');
    const placeOf = ({ labels }: Loose): string =>
      `${labels.app} in ${labels['apps.openyurt.io/pool-name']}`;
    return new Map(pods.map(({ metadata }) => [metadata.uid, placeOf(metadata)]));
  }

  /** Where pods have ended since `settledPods` gave these. */
  async restartedSince(before: ReadonlyMap<string, string>): Promise<string[]> {
    const now = await this.settledPods();
    const ended = [...before].filter(([uid]) => !now.has(uid));
    return [...new Set(ended.map(([, place]) => place))].sort();
  }

  /** It retries some faults for ever, so only its writes tell. */
  private async managerIsIdle(): Promise<void> {
    const writes = /^rest_client_requests_total.*code="201"|^workqueue_depth/;
    let last = { count: -1, since: 0 };
    await until('the manager is idle', async () => {
      const [count] = (await this.running?.manager.metrics(writes)) ?? [0];
      if (count !== last.count) last = { count, since: Date.now() };
      return Date.now() - last.since > 3000;
    });
  }

  private async followDeployment(): Promise<void> {
    const { spec } = (await this.cluster.request('GET', managerPath)).body;
    const template = spec?.replicas > 0 ? JSON.stringify(spec.template) : undefined;
    if (template === this.running?.template) return;
    await this.running?.manager.stop();
    this.running = undefined;
    if (template === undefined) return;

    const [{ image, args }] = spec.template.spec.containers;
    const build = this.builds.find(({ version }) => image.endsWith(version))!;
    const controllers = args
      .find((flag: string) => flag.startsWith('--controllers='))
      ?.split('=')[1];
    const manager = await UpstreamManager.prepare(this.cluster, build);
    this.running = { manager, template };
    await manager.start({ controllers, leaderElection: false });
  }

  private async startPods(): Promise<void> {
    while (this.isOpen) {
      if (!this.holdsPods) await startPendingPods(this.cluster);
      await sleep(300);
    }
  }

  /** No Service can be reached here, so the copy's webhooks have the manager's address. */
  private copyChart(build: ManagerBuild): void {
    const copy = join(this.cluster.folder, chartOf(build));
    cpSync(build.chart, copy, { recursive: true });
    for (const name of readdirSync(copy, { recursive: true, encoding: 'utf8' })) {
      if (!name.endsWith('.yaml')) continue;
      const text = readFileSync(join(copy, name), 'utf8').replaceAll(
        service,
        `url: ${webhookUrl}$1`,
      );
      const tagged =
        name === 'values.yaml' ? text.replace(/ tag: .*/, ` tag: ${build.version}`) : text;
      writeFileSync(join(copy, name), tagged);
    }
  }
}

function chartOf({ version }: ManagerBuild): string {
  return `openyurt-${releaseOfTag(version)}/charts/yurt-manager`;
}
