// The three failures that this product answers: each on OpenYurt's manager, and then with ours.
import { hasTrait } from '@yurt-toolkit/schemas';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { untilWebhooksAreCalled } from '../controller/admission.js';
import { TestController } from '../controller/harness.js';
import { TestNamespace } from '../controller/namespace.js';
import { alphaSet, betaSet, daemon, template, topologyPool } from '../controller/resources.js';
import { TestCluster } from '../harness/cluster.js';
import { installCrds, untilCrdsServed } from '../harness/crds.js';
import { folderWith, yurt } from '../harness/plugin.js';
import { freePort } from '../harness/process.js';
import type { Loose } from '../oracle/seeds.js';
import { poolFor, releaseOfTag, sharedPools } from './case.js';
import { buildFromEnvironment, renderChart } from './chart.js';
import { yamlOf } from './handover/fleet.js';
import { Lab } from './lab.js';
import { UpstreamManager, webhookUrl } from './manager.js';

const [older, newer] = [buildFromEnvironment('YURT_OLD_UPSTREAM'), buildFromEnvironment()];
const oldRelease = releaseOfTag(older.version);
const newRelease = releaseOfTag(newer.version);

async function openLab(): Promise<Lab> {
  const lab = await Lab.open(older);
  onTestFinished(() => lab.cluster.stop());
  await lab.reset(sharedPools);
  return lab;
}

function plugin({ kubeconfig }: TestCluster, ...args: string[]) {
  return yurt(args, { env: { KUBECONFIG: kubeconfig } });
}

async function mustRun(cluster: TestCluster, ...args: string[]): Promise<void> {
  const { status, stdout, stderr } = await plugin(cluster, ...args);
  expect(status, stdout + stderr).toBe(0);
}

function backupIn({ folder }: TestCluster): string {
  return `--backup=${folder}/backup.json`;
}

/** The cluster keeps its objects. */
async function replaceManager({ cluster, manager }: Lab, ...flags: string[]) {
  await manager.uninstall();
  await mustRun(cluster, 'install', '--upgrade', backupIn(cluster));
  return TestController.start(cluster, ['--leader-elect=false', ...flags]);
}

function inDefault(object: Loose): Loose {
  return { ...object, metadata: { ...object.metadata, namespace: 'default' } };
}

describe(`OpenYurt ${older.version}`, () => {
  const target = { openyurt: oldRelease };

  test.runIf(hasTrait(target, 'panicEndsManager'))(
    'ends at each start on a daemon that was stored before its webhook ran, which ours runs',
    async () => {
      const lab = await openLab();
      for (const start of [
        () => lab.createBeforeInstalling(inDefault(daemon({ tier: 'edge' }))),
        () => lab.manager.launch({ leaderElection: false, controllers: 'nodepool,yurtappdaemon' }),
      ]) {
        await start();
        await expect.poll(() => lab.manager.isRunning).toBe(false);
        expect(lab.manager.log).toMatch(/nil pointer dereference[^]*yurtappdaemon/);
      }
      expect(await lab.workloads()).toEqual([]);

      const ours = await replaceManager(lab);
      await expect.poll(() => lab.workloads()).toHaveLength(2);
      expect(ours.errors).toEqual([]);
    },
  );

  test.runIf(hasTrait(target, 'setWebhookNeedsDeployment'))(
    'answers a set of StatefulSets with EOF, where ours names its slip and runs it',
    async () => {
      // The server calls a webhook behind a Service with HTTP/1.1, but one on loopback with HTTP/2.
      vi.stubEnv('DISABLE_HTTP2', 'true');
      const lab = await openLab().finally(() => vi.unstubAllEnvs());
      const { metadata, spec } = template();
      const slip = { selector: null, ...spec.selector, serviceName: 'web' };
      const statefulSetTemplate = { metadata, spec: { ...slip, template: spec.template } };
      const set = alphaSet([topologyPool('east', { replicas: 1 })], { statefulSetTemplate });
      const cwd = folderWith({ 'set.yaml': yamlOf(set).replace('selector: null', 'selector:') });
      const create = () => lab.cluster.kubectl(['create', '-f', `${cwd}/set.yaml`]);
      expect((await create()).stderr).toMatch(/failed calling webhook.*EOF/);

      const { stdout } = await yurt(['validate', '--openyurt-version=0.6', 'set.yaml'], { cwd });
      expect(stdout).toContain('[wrong-indentation]');
      expect(stdout).toContain('kubectl reports only "EOF"');

      const ours = await replaceManager(lab, `--webhook-url=https://127.0.0.1:${await freePort()}`);
      await untilWebhooksAreCalled(await TestNamespace.open(lab.cluster));
      expect(await create()).toMatchObject({
        status: 0,
        stderr: expect.stringMatching(/Warning: .*selector/),
      });
      await expect.poll(() => lab.workloads()).toMatchObject([{ kind: 'StatefulSet' }]);
      expect(ours.errors).toEqual([]);
    },
  );
});

describe(`OpenYurt ${newer.version} with the PlatformAdmin CRD of ${older.version}`, () => {
  const isOfAdmins = ({ spec }: Loose): boolean => spec?.names?.kind === 'PlatformAdmin';

  test.runIf(['1.4', '1.5'].includes(oldRelease) && newRelease >= '1.6')(
    'does not start, and kubectl cannot apply the new CRD. Ours runs, and applies it',
    async () => {
      const cluster = await TestCluster.start();
      onTestFinished(() => cluster.stop());
      const manager = await UpstreamManager.prepare(cluster, newer);
      const stale = (await renderChart(older, webhookUrl)).find(isOfAdmins);
      await installCrds(cluster, [...manager.crds.filter((crd) => !isOfAdmins(crd)), stale]);
      await manager.installChart();
      const file = `${newer.chart}/crds/iot.openyurt.io_platformadmins.yaml`;
      expect((await cluster.kubectl(['apply', '-f', file])).stderr).toContain('262144 bytes');
      await expect(manager.start({ leaderElection: false })).rejects.toThrow(
        /no matches for iot.openyurt.io\/v1beta1/,
      );

      const { stdout } = await plugin(cluster, 'doctor');
      expect(stdout).toMatch(/platformadmins.iot.openyurt.io.*crd-stale/);
      await manager.uninstall();
      const ours = await TestController.start(cluster, ['--leader-elect=false']);
      const fleet = yamlOf(poolFor(newRelease, sharedPools[0]), betaSet({ pools: ['east'] }));
      expect((await cluster.kubectl(['create', '-f=-'], fleet)).stderr).toBe('');
      await expect
        .poll(async () => (await cluster.kubectl(['get', 'deployments', '-o=name'])).stdout)
        .toContain('web-east');
      expect(ours.stateOf('platformadmin')).toBe('running');
      expect(ours.errors).toEqual([]);
      await ours.stop();

      await mustRun(cluster, 'install', '--upgrade', backupIn(cluster), '-f', file);
      await untilCrdsServed(cluster);
      await manager.installChart();
      await manager.start({ leaderElection: false });
    },
  );
});
