// The same days of a fleet, under our controller and under OpenYurt's manager.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import type { TestCluster } from '../harness/cluster.js';
import { pluginFile, yurt } from '../harness/plugin.js';
import { kill, run as runProgram } from '../harness/process.js';
import { appSet, configMap, pool } from './objects.js';
import { argumentsFor, succeeded, yamlOf } from './session.js';
import { Shops } from './shops.js';

const size = Number(process.env.YURT_TEST_SHOPS ?? 4);
const names = Array.from({ length: size }, (_, index) => `shop-${index + 1}`);
const silent = names.slice(-Math.ceil(size / 20));
const online = size - silent.length;
const envFrom = [{ configMapRef: { name: 'prices' } }];

function pos(tag: string) {
  const tweaks = [{ pools: ['shop-2'], tweaks: { replicas: 2 } }];
  const nodepoolSelector = { matchLabels: { site: 'shop' } };
  return appSet('pos', { nodepoolSelector }, tweaks, { image: `pos:${tag}`, envFrom });
}

/** Each test goes on from where the one before it stopped. */
export function testDaysAfter(clusterOf: () => TestCluster): void {
  let shops: Shops;
  const env = () => ({ KUBECONFIG: clusterOf().kubeconfig });
  const run = (command: string, ...objects: object[]) =>
    yurt(argumentsFor(command, objects), { input: yamlOf(objects), env: env() });
  const text = async (command: string) => succeeded(await run(command)).stdout;
  const pools = async () => JSON.parse(await text('status -o json')).resources[0].pools;
  const kubectl = async (command: string) =>
    succeeded(await clusterOf().kubectl(command.split(' ')));

  beforeAll(async () => {
    const nodePools = names.map((name) => pool(name, { site: 'shop' }));
    succeeded(await run('apply', ...nodePools, configMap('prices', { tea: '1' })));
    shops = new Shops(clusterOf());
    await shops.open(names);
    const { stderr } = succeeded(await run('apply --wait', pos('1.0')));
    expect(stderr).not.toContain('doctor');
  });
  afterAll(() => shops.close());

  it('shows one site, the images, and that there is no problem', async () => {
    expect(await text('status --pool shop-2')).toMatch(
      /^NodePool shop-2 +ready +1\/1 nodes ready\n\nYurtAppSet default\/pos +ready.*\n└─ shop-2 +ready .* 2\/2 ready .* pos:1.0\n$/,
    );
    expect((await text('status -o wide')).match(/ pos:1.0$/gm)).toHaveLength(size);
    expect(await run('status --problems')).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('No problems in 1 resource.'),
    });
    expect(await run('status --pool shpo-2')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Did you mean "shop-2"?'),
    });
  });

  it('reads the fleet in lists, with no request for one pool', async () => {
    const spy = `import { subscribe } from 'node:diagnostics_channel';
      subscribe('http.client.request.start', ({ request }) => console.error('GET', request.path));`;
    const args = [
      '--import',
      `data:text/javascript,${encodeURIComponent(spy)}`,
      pluginFile,
      'status',
    ];
    const { stderr } = succeeded(await runProgram(process.execPath, args, { env: env() }));
    const requests = stderr.match(/^GET .*/gm) ?? [];
    expect(requests.join()).toContain('/deployments?');
    expect(requests.join()).not.toContain('shop-');
    expect(requests.length).toBeLessThan(40);
  });

  it("prints and follows the logs of a pool's pods", async () => {
    const flags = '-c app --tail 5 --since 2m --previous';
    expect(await text(`logs yas/pos --pool shop-1 ${flags}`)).toBe('log of app\nlast line');
    expect(shops.asked[0]?.pathname).toMatch(/^\/containerLogs\/default\/pos-shop-1-.*\/app$/);
    expect(shops.asked[0]?.search).toBe('?previous=true&sinceSeconds=120&tailLines=5');
    expect(await text('logs yas pos --pool shop-2')).toMatch(
      /^((\[pod\/pos-shop-2-\S+\/app\] )log of app\n\2last line\n){2}$/,
    );
    expect((await run('logs yas/pos')).stderr).toContain('Choose one with --pool.');
    expect((await run('logs yas/pos --pool shop-1 -c db')).stderr).toContain('Choose "app".');

    const args = [pluginFile, ...'logs yas/pos --pool shop-2 -f --tail 5'.split(' ')];
    const child = spawn(process.execPath, args, { env: { ...process.env, ...env() } });
    onTestFinished(() => kill(child));
    let output = '';
    child.stdout.on('data', (piece) => (output += piece));
    await expect.poll(() => output.match(/log of app/g)).toHaveLength(2);
    for (const response of shops.followed) response.end('later\n');
    await expect.poll(() => output.match(/\] later$/gm)).toHaveLength(2);
    const [, first] = /^\[pod\/([^/]+)/.exec(output)!;
    await kubectl(`delete pod ${first} --wait=false`);
    await expect.poll(() => output.match(/log of app/g)).toHaveLength(3);
    expect(new Set(output.match(/^\[pod\/[^/]+/gm)).size).toBe(3);

    // Its container crashes, waits, and starts again. Only the new run has a new log.
    const pod = [...output.matchAll(/^\[pod\/([^/]+)/gm)].at(-1)![1]!;
    const requests = shops.asked.length;
    const crashed = { terminated: { exitCode: 1 } };
    shops.followed.at(-1)!.end('crashed\n');
    await shops.report(pod, { restartCount: 0, state: { waiting: {} }, lastState: crashed });
    await expect.poll(() => output).toContain('] crashed\n');
    await shops.report(pod, { restartCount: 1, state: { running: {} }, lastState: crashed });
    const prefix = `[pod/${pod}/app]`;
    await expect.poll(() => output).toContain(`${prefix} crashed\n${prefix} log of app\n`);
    expect(shops.asked.slice(requests).map(({ search }) => search)).toEqual(['?follow=true']);

    child.stdout.destroy();
    shops.followed.at(-1)!.write('unread\n');
    expect(await once(child, 'close')).toEqual([0, null]);

    shops.stopServingLogs();
    for (const command of ['logs', 'logs -f']) {
      const { status, stderr } = await run(`${command} yas/pos --pool shop-1`);
      expect([status, stderr]).toEqual([2, expect.stringContaining('Its node did not answer')]);
    }
  });

  it('says that a changed ConfigMap does not reach running pods', async () => {
    const { stdout } = await run('diff', configMap('prices', { tea: '2' }));
    expect(stdout).toContain(`YurtAppSet default/pos in ${size} pools`);
    const [, restart] = /"kubectl (rollout restart .*?)"/.exec(stdout)!;
    const dryRun = await kubectl(restart!.replace('rollout restart', 'get'));
    expect(dryRun.stdout.match(/^pos-shop/gm)).toHaveLength(size);
  });

  it('shows offline pools with what they run, and does not wait for them', async () => {
    for (const name of silent) await shops.cutOff(name);
    await expect
      .poll(() => text('status'))
      .toContain(`partly offline  ${online}/${size} pools ready, ${silent.length} offline`);
    expect((await pools()).at(-1)).toMatchObject({ state: 'ready', offline: true });

    const { stdout, stderr } = succeeded(await run('apply --wait', pos('1.1')));
    expect(stdout).toContain(`pos ready in ${online} pools, ${silent.length} offline\n`);
    expect(stderr).toMatch(new RegExp(`not waited for.*\n  ${silent[0]}`));
    const problems = await text('status --problems');
    expect(problems).toMatch(/ offline .*\n.*last report.\n.*Runs pos:1.0, should run pos:1.1.\n$/);
    expect(problems).not.toContain('shop-1 ');
    const last = (await pools()).at(-1);
    expect(last).toMatchObject({
      running: [{ images: ['pos:1.0'], pods: 1 }],
      wanted: { images: ['pos:1.1'] },
    });
    expect(problems).toContain(`updated  ${last.running[0].revision}\n`);
  });

  it('takes back a change by `set` in diff and in an apply of several objects', async () => {
    await text('set image yas/pos app=pos:1.3');
    const diff = await run('diff', pos('1.1'));
    expect(diff).toMatchObject({ status: 1, stdout: expect.stringMatching(/^\+.*pos:1.1$/m) });
    succeeded(await run('apply', pos('1.1'), configMap('prices', { tea: '3' })));
  });

  it('does not call it a success if the change concerns only offline pools', async () => {
    const far = appSet('far', { pools: silent });
    const { status, stderr } = await run('apply --wait', far, pos('1.1'));
    expect([status, stderr]).toEqual([1, expect.stringContaining('nothing shows that it runs')]);
    const followed = await run('rollout status yas/far -o json');
    expect([followed.status, JSON.parse(followed.stdout).outcome]).toEqual([1, 'offline']);
    await kubectl('delete yurtappset far');
  });

  it('stops at a bad image with one cause, and goes on after its repair', async () => {
    const { status, stderr } = await run('apply --wait', pos('bad'));
    expect(status).toBe(1);
    expect(stderr).toContain('the rollout is stuck');
    expect(stderr.match(/ImagePullBackOff/g)).toHaveLength(1);
    expect(stderr.split('\n').length).toBeLessThan(35);
    succeeded(await run('apply --wait', pos('1.2')));
  });

  it('shows a pause and what was added by hand, but no value and no restart', async () => {
    const [first, second, third] = (await pools()).map(({ workload }) => `deploy/${workload.name}`);
    await kubectl(`rollout pause ${first}`);
    await kubectl(`set env ${second} TOKEN=hunter2`);
    await kubectl(`rollout restart ${third}`);
    const problems = await text('status --problems');
    expect(problems).toContain('Drift: paused by hand');
    expect(problems).toContain('Drift: kubectl-set added containers[app].env[TOKEN].');
    const all = await pools();
    expect(all.filter(({ drift }) => drift).map(({ name }) => name)).toEqual(names.slice(0, 2));
    expect(JSON.stringify(all)).not.toContain('hunter2');
  });
}
