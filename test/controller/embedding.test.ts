import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { freePort, kill, run } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';
import { TestController } from './harness.js';
import { betaSet, nodePool } from './resources.js';
import { TestNamespace } from './namespace.js';

// No program here calls process.exit: each ends only if the controller leaves nothing open.
describe.skipIf(lacksCluster())('the controller’s process', () => {
  const cluster = useCluster({ crds: true });

  const node = (...args: string[]) =>
    run(process.execPath, args, { cwd: projectRoot, env: { KUBECONFIG: cluster.kubeconfig } });

  /** The message with which `startController` rejects. Options are given as source text. */
  async function rejectionOf(options: string): Promise<string> {
    const program = `import { startController } from 'yurt-toolkit/controller';
      await startController(${options}).catch((error) => console.log(error.message));`;
    const outcome = await node('--input-type=module', '--eval', program);
    expect(outcome).toMatchObject({ status: 0, stderr: '' });
    return outcome.stdout;
  }

  it('runs inside the example, which logs in its own way and ends by itself', async () => {
    const example = spawn(process.execPath, [join(projectRoot, 'examples/embed-controller.mjs')], {
      env: { ...process.env, KUBECONFIG: cluster.kubeconfig },
    });
    onTestFinished(() => kill(example));
    let output = '';
    for (const stream of [example.stdout, example.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    }
    await expect.poll(() => output).toContain('Ready, and leading.');
    expect(output).toContain('[yurtappset] Running.');

    const ns = await TestNamespace.open(cluster);
    await ns.create(nodePool('lyon'));
    await ns.run(betaSet({ pools: ['lyon'] }));
    await expect.poll(() => ns.pools()).toEqual(['lyon']);

    example.kill('SIGTERM');
    expect(await once(example, 'close')).toEqual([0, null]);
    expect(output).toMatch(/Stopped\.\n$/);
  });

  it('keeps two instances apart, and stops by stop() and by a signal', async () => {
    const outcome = await node('test/controller/two-instances.mjs');
    expect(outcome).toMatchObject({ status: 0, stderr: '' });
    const seen = JSON.parse(outcome.stdout);
    expect(seen).toMatchObject({
      together: [
        {
          ready: true,
          leader: true,
          leading: '1',
          controllers: { nodepool: { state: 'running' } },
        },
        {
          ready: true,
          leader: false,
          leading: '0',
          controllers: { nodepool: { state: 'standby' } },
        },
      ],
      successor: { leader: true, leading: '1' },
      stopped: [
        { ready: false, leader: false },
        { ready: false, leader: false },
      ],
      signalHandlers: 0,
    });
    expect(seen.together[0].messages).toContain('Running.');
    expect(seen.together[1].messages).not.toContain('Running.');
  });

  it.each([
    ["{ controllers: 'yurtapset' }", 'Did you mean "yurtappset"?'],
    ['{ leaseSeconds: 0.5 }', 'whole number of seconds'],
    ["{ workingNamespace: 'Yurt System' }", 'is not the name of a namespace'],
    ["{ healthProbeAddr: '127.0.0.1:0', metricsAddr: '8080' }", 'Use HOST:PORT'],
    ['{ signal: AbortSignal.abort() }', 'aborted'],
  ])('rejects %s', async (options, cause) => {
    expect(await rejectionOf(options)).toContain(cause);
  });

  it('rejects a port that is in use, and closes the one that it had opened', async () => {
    const holder = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void holder.close());
    await once(holder, 'listening');
    const metricsAddr = `127.0.0.1:${(holder.address() as AddressInfo).port}`;
    const options = JSON.stringify({ healthProbeAddr: '127.0.0.1:0', metricsAddr });
    expect(await rejectionOf(options)).toMatch(/^Cannot listen for metrics .*EADDRINUSE/);
  });

  it('rejects a cluster that cannot be reached', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    const config = {
      'current-context': 'gone',
      clusters: [{ name: 'gone', cluster: { server: `https://${address}` } }],
      users: [{ name: 'gone', user: { token: 'unused' } }],
      contexts: [{ name: 'gone', context: { cluster: 'gone', user: 'gone' } }],
    };
    const kubeconfig = join(folderWith({ config: JSON.stringify(config) }), 'config');
    expect(await rejectionOf(JSON.stringify({ kubeconfig }))).toContain(address);
  });

  it('serves health, readiness and metrics as a command', async () => {
    const controller = await TestController.start(cluster);
    onTestFinished(() => controller.kill());
    const page = async (path: '/healthz' | '/readyz' | '/metrics') =>
      (await controller.probe(path)).text();
    expect(await page('/healthz')).toBe('ok\n');
    expect(await page('/readyz')).toMatch(/^ok\nnodepool: running\n/);
    await (await TestNamespace.open(cluster)).run(betaSet({ pools: ['lyon'] }));
    await expect
      .poll(() => page('/metrics'))
      .toMatch(/^controller_runtime_reconcile_total{controller="yurtappset",result="success"}/m);
    expect(await controller.stop()).toBe(0);
    expect(controller.errors).toEqual([]);
  });

  it('listens nowhere when both addresses are 0', async () => {
    const controller = new TestController(cluster, ['--health-probe-addr=0', '--metrics-addr=0']);
    onTestFinished(() => controller.kill());
    await expect.poll(() => controller.stateOf('nodepool')).toBe('running');
    const started = controller.logs.find(({ msg }) => msg === 'Started.');
    expect(started).not.toHaveProperty('health');
    expect(started).not.toHaveProperty('metrics');
    expect(await controller.stop()).toBe(0);
  });
});
