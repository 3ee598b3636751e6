import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { lacks, lacksCluster } from '../harness/binaries.js';
import { folderWith, yurt } from '../harness/plugin.js';
import { freePort, run } from '../harness/process.js';
import { until } from '../harness/until.js';
import { useCluster } from '../harness/use-cluster.js';
import { addNode, startPendingPods } from '../playground/kubelet.js';
import { all, chart, helmFile, image } from './chart.js';
import { configMaps, platformAdmin, services, sets, untilReady } from './edgex.js';
import { TestController } from './harness.js';
import {
  alphaSet,
  betaSet,
  daemon,
  newTemplate,
  nodePool,
  statefulTemplate,
  template,
} from './resources.js';
import { revisions, TestNamespace, statefulSets } from './namespace.js';

const namespace = 'yurt-system';

describe.skipIf(lacks(helmFile, 'Helm') || lacksCluster())('the installed chart', () => {
  const cluster = useCluster();
  let ns: TestNamespace;
  let accountConfig: string;

  const read = async (path: string) => (await cluster.request('GET', path)).body;
  const plugin = (args: string[], input?: string) =>
    yurt([...args, `--kubeconfig=${cluster.kubeconfig}`], { input });
  const asAccount = (...args: string[]) =>
    cluster.kubectl([`--kubeconfig=${accountConfig}`, `--namespace=${namespace}`, ...args]);
  const may = async (request: string) =>
    (await asAccount('auth', 'can-i', ...request.split(' '))).stdout.trim() === 'yes';
  const complaints = ({ logs }: TestController) =>
    logs.filter(({ level, msg }) => level >= 50 || /forbid|RBAC|may not|not allowed/i.test(msg));

  async function helm(verb: string, ...flags: string[]) {
    const place = [`--kubeconfig=${cluster.kubeconfig}`, `--namespace=${namespace}`];
    const env = { KUBECACHEDIR: join(cluster.folder, 'cache') };
    const source = verb === 'uninstall' ? [] : [chart, image];
    const args = [verb, 'yurt-toolkit', ...source, ...place, ...flags];
    const outcome = await run(helmFile, args, { env });
    expect(outcome.status, outcome.stderr).toBe(0);
    return outcome;
  }

  async function signInAs(account: string, kubeconfig: string) {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${account}/token`;
    const { body } = await cluster.request('POST', path, { spec: {} });
    cluster.writeKubeconfig(kubeconfig, { token: body.status.token });
  }

  /** Does a kubelet's part for the pod of the cleanup Job. */
  async function runCleanup() {
    const pods = `/api/v1/namespaces/${namespace}/pods`;
    const pending = `${pods}?labelSelector=job-name&fieldSelector=status.phase=Pending`;
    await expect.poll(async () => (await read(pending)).items).toHaveLength(1);
    const [{ metadata, spec }] = (await read(pending)).items;
    const cwd = folderWith();
    const env = { KUBECONFIG: join(cwd, 'kubeconfig') };
    await signInAs(spec.serviceAccountName, env.KUBECONFIG);
    const outcome = await yurt(spec.containers[0].args, { cwd, env });
    expect(outcome.status, outcome.stderr).toBe(0);
    const status = { phase: 'Succeeded' };
    await cluster.request('PATCH', `${pods}/${metadata.name}/status`, { status });
  }

  /** Runs what the pod would, with its account's token, but on free loopback ports. */
  async function runDeployment(): Promise<TestController> {
    const { spec } = await read(`/apis/apps/v1/namespaces/${namespace}/deployments/yurt-toolkit`);
    const [command, ...flags] = spec.template.spec.containers[0].args as string[];
    expect(command).toBe('run-controller');
    await signInAs(spec.template.spec.serviceAccountName, accountConfig);
    const controller = await TestController.start(
      { kubeconfig: accountConfig },
      flags.map((flag) => flag.replace(/-addr=:\d+$/, '-addr=127.0.0.1:0')),
    );
    onTestFinished(async () => void (await controller.stop()));
    return controller;
  }

  async function withKubelet<T>(work: Promise<T>): Promise<T> {
    let isDone = false;
    const stop = () => (isDone = true);
    work.then(stop, stop);
    await until('the work is done', async () => (await startPendingPods(cluster), isDone));
    return work;
  }

  beforeAll(async () => {
    accountConfig = join(cluster.folder, 'account-kubeconfig');
    ns = await TestNamespace.open(cluster);
    expect(await plugin(['install'])).toMatchObject({ status: 0 });
    cluster.startControllerManager();
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace, labels } });
    expect((await helm('install')).stdout).toContain('kubectl yurt install');
  });

  it('has a pod that the restricted Pod Security Standard admits', async () => {
    const pods = async () => (await read(`/api/v1/namespaces/${namespace}/pods`)).items;
    await expect.poll(pods).toHaveLength(1);
    const [{ spec }] = await pods();
    expect(spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
  });

  it('reconciles under its account, as apply --wait and status see', async () => {
    const controller = await runDeployment();
    // A new controller needs its permissions in the chart.
    expect(controller.logs.find(({ msg }) => msg === 'Started.')?.controllers).toEqual(all);
    const shop = { site: 'shop' };
    const lyon = await ns.create(nodePool('lyon', shop));
    await ns.create(nodePool('porto', shop, { labels: { tier: 'small' } }));
    await addNode(cluster, 'porto-1', 'porto');
    const nodeLabels = async () => (await read('/api/v1/nodes/porto-1')).metadata.labels;
    await expect.poll(nodeLabels).toMatchObject({ tier: 'small' });

    const set = betaSet({ nodepoolSelector: { matchLabels: shop }, revisionHistoryLimit: 1 });
    const stateful = daemon(shop, { statefulSetTemplate: statefulTemplate() });
    const manifests = [set, { ...stateful, metadata: { name: 'store' } }];
    const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manifests });
    const applying = plugin(['apply', '-n', ns.name, '-f', '-', '--wait', '--timeout=90s'], list);
    const applied = await withKubelet(applying);
    expect(applied.status, applied.stdout + applied.stderr).toBe(0);
    expect(await ns.pools()).toEqual(['lyon', 'porto']);
    expect(await ns.pools(statefulSets)).toEqual(['lyon', 'porto']);
    const { stdout } = await plugin(['status', '-n', ns.name]);
    expect(stdout).toMatch(/YurtAppSet \S+\/web +ready +2\/2 pools ready/);
    expect(stdout).toMatch(/YurtAppDaemon \S+\/store +ready +2\/2 pools ready/);

    // Updates, a rollback, pruned history and a removed pool need the remaining verbs.
    for (const tag of ['1.28', '1.27', '1.29']) {
      await ns.edit(set, newTemplate(set, template({ image: `nginx:${tag}` })));
    }
    await ns.delete(lyon);
    await expect.poll(() => ns.pools()).toEqual(['porto']);
    await expect.poll(() => ns.pools(statefulSets)).toEqual(['porto']);
    const history = async () =>
      (await ns.list(revisions)).filter(
        ({ metadata }) => metadata.ownerReferences[0].kind === 'YurtAppSet',
      ).length;
    await expect.poll(history).toBeLessThan(3);
    expect(await ns.events(set)).not.toEqual([]);
    expect(await controller.stop()).toBe(0);
    expect(complaints(controller)).toEqual([]);
    expect((await asAccount('get', 'secrets')).stderr).toContain('Forbidden');
    expect(await may('create validatingwebhookconfigurations')).toBe(false);
  });

  it('runs a PlatformAdmin under its account', async () => {
    const controller = await runDeployment();
    const edge = await TestNamespace.open(cluster);
    const admin = await edge.create(platformAdmin('edge', { nodepools: ['porto'] }));
    await untilReady(edge, admin);
    const change = { imageRegistry: 'mirror.example', components: [{ name: 'edgex-ui-go' }] };
    await untilReady(edge, await edge.patch(admin, { spec: change }));
    await edge.delete(admin);
    await expect.poll(() => edge.get(admin)).toBeUndefined();
    for (const kind of [sets, services, configMaps]) expect(await edge.list(kind)).toEqual([]);
    expect(complaints(controller)).toEqual([]);
  });

  it('notices OpenYurt’s manager in any namespace', async () => {
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    const lease = await ns.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: 'cloud-yurt-manager' },
      spec: { holderIdentity: 'manager', leaseDurationSeconds: 600, renewTime },
    });
    onTestFinished(async () => void (await ns.delete(lease)));
    const controller = await runDeployment();
    await expect.poll(() => controller.stateOf('yurtappset')).toBe('waiting');
  });

  it('takes away the permissions of a controller that is left out', async () => {
    await helm('upgrade', '--set=controllers=yurtappdaemon');
    const controller = await runDeployment();
    await expect.poll(() => controller.stateOf('yurtappdaemon')).toBe('running');
    expect(await may('create deployments')).toBe(true);
    expect(await may('patch nodes')).toBe(false);
    expect(await may('list yurtappsets')).toBe(false);
    expect(await may('get configmaps')).toBe(false);
    expect(complaints(controller)).toEqual([]);
  });

  it('registers its webhooks at its Service, and reads no other Secret', async () => {
    await helm('upgrade', '--reset-values', '--set=webhooks.enabled=true');
    const secrets = `/api/v1/namespaces/${namespace}/secrets`;
    await cluster.request('POST', secrets, { metadata: { name: 'other' } });
    const controller = await runDeployment();

    const configurations = '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations';
    const clientConfig = async () =>
      (await read(`${configurations}/yurt-toolkit`)).webhooks?.[0].clientConfig;
    const { service, caBundle } = await clientConfig();
    const { spec } = await read(`/api/v1/namespaces/${service.namespace}/services/${service.name}`);
    expect(spec.ports).toMatchObject([{ port: service.port, targetPort: 'webhook' }]);
    const crds = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
    const { conversion } = (await read(`${crds}/nodepools.apps.openyurt.io`)).spec;
    expect(conversion.webhook.clientConfig).toMatchObject({ service: { name: service.name } });

    // A spoiled authority is replaced, which takes the permissions to update.
    const spoiled = { data: { 'ca.key': '' } };
    await cluster.request('PATCH', `${secrets}/yurt-toolkit-webhook-certs`, spoiled);
    await expect.poll(async () => (await clientConfig()).caBundle).not.toBe(caBundle);

    await ns.edit(betaSet({}), { spec: { revisionHistoryLimit: 2 } });
    expect((await asAccount('get', 'secret', 'other')).stderr).toContain('Forbidden');
    expect((await asAccount('get', 'secrets')).stderr).toContain('Forbidden');
    expect(await may('update validatingwebhookconfigurations/other')).toBe(false);
    expect(complaints(controller)).toEqual([]);
  });

  describe('with webhooks on', () => {
    const registered = async () => {
      const paths = [
        'apiextensions.k8s.io/v1/customresourcedefinitions/nodepools.apps.openyurt.io',
        'apiextensions.k8s.io/v1/customresourcedefinitions/platformadmins.iot.openyurt.io',
        'admissionregistration.k8s.io/v1/mutatingwebhookconfigurations',
        'admissionregistration.k8s.io/v1/validatingwebhookconfigurations',
      ];
      const objects = await Promise.all(paths.map((path) => read(`/apis/${path}`)));
      return objects.filter((each) => JSON.stringify(each).includes('yurt-toolkit-webhook')).length;
    };
    const turnOn = ['--set=webhooks.enabled=true', '--set=webhooks.failurePolicy=Fail'];

    beforeAll(() => cluster.startControllerManager('job'));

    it('removes them in the upgrade that turns them off', async () => {
      await helm('upgrade', ...turnOn);
      await runDeployment();
      await expect.poll(registered).toBe(4);
      await Promise.all([helm('upgrade', '--reset-values'), runCleanup()]);
      expect(await registered()).toBe(0);
    });

    it('leaves a working cluster when it is uninstalled', async () => {
      // No Service can be reached here, so a copy at a URL lets the older version be written.
      const url = `--webhook-url=https://127.0.0.1:${await freePort()}`;
      const reachable = await TestController.start(cluster, [url]);
      const shop = await TestNamespace.open(cluster);
      const written = alphaSet([{ name: 'porto' }]);
      await expect.poll(() => shop.dryRun(written)).toMatchObject({ kind: written.kind });
      const old = await shop.create(written);
      await reachable.stop();
      await helm('upgrade', ...turnOn);
      await runDeployment();
      await expect.poll(registered).toBe(4);
      const set = { ...betaSet({}), spec: { revisionHistoryLimit: 3 } };
      const apply = () =>
        cluster.kubectl(
          ['apply', '--server-side', '--force-conflicts', '-n', shop.name, '-f-'],
          JSON.stringify(set),
        );
      expect((await apply()).stderr).toContain('webhook');

      // The controller is still running, as a pod is while it terminates.
      await Promise.all([helm('uninstall'), runCleanup()]);
      expect(await apply()).toMatchObject({ status: 0, stderr: '' });
      expect((await shop.get(set)).metadata.uid).toBe(old.metadata.uid);
      expect(await registered()).toBe(0);
      expect((await cluster.kubectl(['get', 'clusterroles', '-o=name'])).stdout).not.toContain(
        'yurt',
      );
    });
  });
});
