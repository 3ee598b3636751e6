import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFailed, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { commands } from '../../kubectl-plugin/src/definitions/index.js';
import { describeArchives } from '../../scripts/binary/krew.js';
import { archiveName, thisPlatform } from '../../scripts/binary/platforms.js';
import { pool } from '../cli/manifests.js';
import { succeeded } from '../cluster/session.js';
import { helmFile, image } from '../controller/chart.js';
import { nodePool } from '../controller/resources.js';
import { findKubectl, lacks, lacksCluster } from '../harness/binaries.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { freePort, run } from '../harness/process.js';
import { linkNames, packageBinary } from '../harness/release.js';
import { findActionlint } from '../harness/tools.js';
import { useCluster } from '../harness/use-cluster.js';
import { Editor } from '../language-server/editor.js';
import { canRunPods, Pod } from './pod.js';

const downloads = 'https://example.com/downloads';
const readYaml = (file: string) => parse(readFileSync(file, 'utf8'));

describe.skipIf(process.platform === 'win32' || lacksCluster())('the single executable', () => {
  const cluster = useCluster();
  let release: string;
  /** The archive's content. */
  let unpacked: string;
  /** The only folder on PATH. Its links lead to the executable, which has no files beside it. */
  let bin: string;

  const plugin = (line: string, env = {}) =>
    run(findKubectl()!, ['yurt', ...line.split(' ')], {
      cwd: join(unpacked, 'examples'),
      env: { PATH: bin, KUBECONFIG: cluster.kubeconfig, NO_COLOR: '1', ...env },
    });

  beforeAll(async () => {
    release = mkdtempSync(join(tmpdir(), 'yurt-release-'));
    [unpacked, bin] = [mkdtempSync(join(release, 'unpacked-')), join(release, 'bin')];
    await packageBinary(release, `${downloads}/`);
    succeeded(await run('tar', ['-xzf', join(release, archiveName(thisPlatform)), '-C', unpacked]));
    linkNames(join(release, 'kubectl-yurt'), bin);
    succeeded(await plugin('install'));
  });
  afterAll(() => rmSync(release, { recursive: true, force: true }));

  test('comes with its licences, a checksum and a manifest for krew', () => {
    const name = archiveName(thisPlatform);
    const sha256 = createHash('sha256')
      .update(readFileSync(join(release, name)))
      .digest('hex');
    expect(readFileSync(join(release, `${name}.sha256`), 'utf8')).toBe(`${sha256}  ${name}\n`);
    const uri = `${downloads}/${name}`;
    expect(readYaml(join(release, 'yurt.yaml')).spec.platforms).toEqual([
      { selector: { matchLabels: thisPlatform }, uri, sha256, bin: 'kubectl-yurt' },
    ]);
    expect(readFileSync(join(unpacked, 'LICENSE'), 'utf8')).toContain('Apache License');
    const licences = readFileSync(join(unpacked, 'THIRD-PARTY-LICENSES.txt'), 'utf8');
    expect(licences).toMatch(/^commander .*^Node\.js is licensed for use as follows/ms);
  });

  test('runs every command with no Node on PATH', async () => {
    const set = 'yurtappset/storefront';
    // No controller runs yet, so some commands can only say why they have nothing to do.
    const runs: [line: string, output: RegExp][] = [
      ['validate storefront.yaml pools.yaml', /no problems/],
      ['validate storefront.yaml policies', /Checked 2 resources/],
      ['default -f storefront.yaml', /revisionHistoryLimit: 10/],
      ['render storefront.yaml --nodepools pools.yaml', /image: nginx:1\.28/],
      ['explain unknown-field', /apiVersion: /],
      ['create nodepool porto', /name: porto/],
      ['create nodepools --from-csv sites.csv', /name: osaka/],
      ['create yurtappset web --image nginx:1.27 --pools lyon', /kind: YurtAppSet/],
      ['migrate --to 1.4 pools.yaml', /apiVersion: apps.openyurt.io\/v1beta1/],
      ['install', /nodepools\.apps\.openyurt\.io/],
      ['apply -f pools.yaml -f storefront.yaml', /storefront.* created/],
      ['set image -f storefront.yaml web=nginx:1.29', /storefront/],
      ['set replicas -f storefront.yaml 2', /storefront/],
      ['diff -f storefront.yaml', /nginx:1\.29/],
      ['status', /YurtAppSet default\/storefront/],
      [`logs ${set} --pool lyon`, /lyon/],
      ['doctor', /Target in context test/],
      ['rollout plan -f rollouts', /canary/],
      [`rollout status ${set} --watch=false`, /storefront/],
      [`rollout pause ${set}`, /storefront/],
      [`rollout resume ${set}`, /storefront/],
      [`rollout approve ${set}`, /storefront/],
      [`rollout abort ${set}`, /storefront/],
      [`rollout history ${set}`, /storefront/],
      [`rollout undo ${set}`, /storefront/],
      [`rollout restart ${set}`, /storefront/],
      ['run-controller --controllers nodepol', /Did you mean "nodepool"/],
    ];
    writeFileSync(join(unpacked, 'examples/sites.csv'), 'name\nosaka\n');
    for (const [line, output] of runs) {
      const { stdout, stderr } = await plugin(line);
      expect.soft(stdout + stderr, line).toMatch(output);
      expect.soft(stderr, line).not.toMatch(/unexpectedly|Warning:|for usage/);
    }
    const names = commands.flatMap((command) =>
      'commands' in command
        ? command.commands.map(({ name }) => `${command.name} ${name}`)
        : command.name,
    );
    const untried = names.filter(
      (name) => !runs.some(([line]) => `${line} `.startsWith(`${name} `)),
    );
    expect(untried).toEqual([]);
  });

  test('takes none of its arguments for Node’s', async () => {
    expect((await plugin('--version')).stdout).toMatch(/^yurt-toolkit /);
    expect((await plugin('--inspect')).stderr).toContain("unknown option '--inspect'");
  });

  test('runs when a flag of V8 makes its bytecode useless', async () => {
    const NODE_OPTIONS = '--max-old-space-size=512 --jitless';
    expect((await plugin('validate pools.yaml', { NODE_OPTIONS })).stdout).toContain('no problems');
  });

  test('names the source of a fault under YURT_DEBUG', async () => {
    const folder = folderWith({ 'fault.cjs': 'process.stdout.write = () => null.fault;' });
    const env = { YURT_DEBUG: '1', NODE_OPTIONS: `--require ${join(folder, 'fault.cjs')}` };
    expect((await plugin('explain nodepool', env)).stderr).toMatch(/commands\/explain\.ts:\d+/);
  });

  test('completes for kubectl', async () => {
    const words = ['__complete', 'yurt', 'explain', 'unknown-fi'];
    const { stdout } = await run(findKubectl()!, words, { env: { PATH: bin } });
    expect(stdout).toMatch(/^unknown-field\t/);
  });

  test('serves an editor, and links to the manual if that is beside it', async () => {
    const findingFrom = async (folder: string) => {
      const editor = new Editor(folderWith(), [join(folder, 'yurt-language-server')], { PATH: '' });
      onTestFinished(() => editor.stop());
      await editor.initialize();
      return (await editor.show('pool.yaml', pool('a', 'Fog')))[0]!;
    };
    const alone = await findingFrom(bin);
    expect(alone.message).toContain('"Fog"');
    expect(alone.codeDescription).toBeUndefined();

    const links = join(folderWith(), 'bin');
    linkNames(join(unpacked, 'kubectl-yurt'), links);
    expect(existsSync(new URL((await findingFrom(links)).codeDescription!.href))).toBe(true);
  });

  describe.skipIf(lacks(helmFile, 'Helm') || !canRunPods())('as the chart’s pod', () => {
    const namespace = 'yurt-system';
    const read = async (path: string) => (await cluster.request('GET', path)).body;
    const validating =
      '/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/yurt-toolkit';

    /** Creates the chart's objects, and gives the pod templates of its Deployment and its Job. */
    async function installChart(ports: Record<string, number>) {
      const chart = join(unpacked, 'packages/controller/chart');
      const values = Object.entries(ports).map(([name, port]) => `--set=ports.${name}=${port}`);
      const flags = [`--namespace=${namespace}`, image, '--set=webhooks.enabled=true', ...values];
      const { stdout } = succeeded(await run(helmFile, ['template', 'yurt', chart, ...flags]));
      await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
      succeeded(await cluster.kubectl(['create', '--validate=false', '-f-'], stdout));
      const objects = parseAllDocuments(stdout).map((document) => document.toJS());
      return ['Deployment', 'Job'].map(
        (kind) => objects.find((object) => object?.kind === kind).spec.template.spec,
      );
    }

    function startPod({ serviceAccountName, containers: [{ args, workingDir }] }) {
      const onLoopback = args.map((flag: string) => flag.replace('-addr=:', '-addr=127.0.0.1:'));
      const container = { namespace, serviceAccountName, args: onLoopback, workingDir };
      return Pod.start(cluster, join(release, 'kubectl-yurt'), container);
    }

    /** No Service can be reached here, so this calls the webhook as the API server would. */
    async function review(port: number, object: object) {
      const { service, caBundle } = (await read(validating)).webhooks[0].clientConfig;
      const sent = request(`https://127.0.0.1:${port}${service.path}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        ca: Buffer.from(caBundle, 'base64'),
        servername: `${service.name}.${service.namespace}.svc`,
      });
      const asked = { uid: '1', operation: 'CREATE', object };
      sent.end(
        JSON.stringify({
          apiVersion: 'admission.k8s.io/v1',
          kind: 'AdmissionReview',
          request: asked,
        }),
      );
      const [response] = (await once(sent, 'response')) as [IncomingMessage];
      return json(response);
    }

    test('reconciles, serves webhooks, stops on SIGTERM and cleans up', async () => {
      succeeded(await plugin('apply -f pools.yaml -f storefront.yaml'));
      const [metrics, healthProbe, webhook] = [
        await freePort(),
        await freePort(),
        await freePort(),
      ];
      const [controller, cleanup] = await installChart({ metrics, healthProbe, webhook });
      const pod = await startPod(controller);
      onTestFailed(() => console.log(pod.log));

      const get = (port: number, path: string) => fetch(`http://127.0.0.1:${port}${path}`);
      await expect.poll(async () => (await get(healthProbe, '/readyz')).status).toBe(200);
      expect((await get(healthProbe, '/healthz')).status).toBe(200);
      expect(await (await get(metrics, '/metrics')).text()).toContain('# TYPE ');
      expect(readFileSync(`/proc/${pod.pid}/status`, 'utf8')).toMatch(/^NSpid:.*\t1$/m);

      const deployments = '/apis/apps/v1/namespaces/default/deployments';
      await expect.poll(async () => (await read(deployments)).items).toHaveLength(2);
      const faulty = { ...nodePool('porto'), spec: { type: 'Fog' } };
      expect(await review(webhook, faulty)).toMatchObject({
        response: { allowed: false, status: { message: expect.stringContaining('"Fog"') } },
      });

      process.kill(pod.pid, 'SIGTERM');
      expect(await pod.status).toBe(0);
      const logged = pod.log
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
      expect(logged.at(-1).msg).toBe('Stopped.');
      expect(logged.filter(({ level }) => level >= 50)).toEqual([]);

      const job = await startPod(cleanup);
      expect(await job.status, job.log).toBe(0);
      expect((await read(validating)).code).toBe(404);
    });
  });
});

test('krew’s manifest lists the archives of this version for every platform', () => {
  const windows = { os: 'windows', arch: 'amd64' };
  const mac = { os: 'darwin', arch: 'arm64' };
  const names = [archiveName(mac), archiveName(windows), 'kubectl-yurt-0.0.1-linux-amd64.tar.gz'];
  const folder = folderWith(Object.fromEntries(names.map((name) => [name, name])));
  describeArchives(folder, undefined);
  expect(readYaml(join(folder, 'yurt.yaml')).spec.platforms).toMatchObject([
    { selector: { matchLabels: mac }, uri: names[0], bin: 'kubectl-yurt' },
    { selector: { matchLabels: windows }, uri: names[1], bin: 'kubectl-yurt.exe' },
  ]);
});

const actionlint = findActionlint();
test.skipIf(lacks(actionlint, 'actionlint'))('the release workflow passes actionlint', async () => {
  const outcome = await run(actionlint!, ['.github/workflows/release.yaml'], { cwd: projectRoot });
  expect(outcome).toMatchObject({ status: 0, stdout: '' });
});
