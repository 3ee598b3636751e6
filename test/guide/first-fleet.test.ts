import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Shops } from '../cluster/shops.js';
import { useController } from '../controller/use-controller.js';
import { findKubectl, lacksCluster } from '../harness/binaries.js';
import { folderWith, pluginFile, projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';

// Enough for `status` to group the pools, as it does in the guide.
const size = Number(process.env.YURT_TEST_SHOPS ?? 22);
const names = Array.from({ length: size }, (_, at) => `shop-${String(at + 1).padStart(3, '0')}`);

/** Each block of commands, with the output that the guide shows right after it. */
const steps = [
  ...readFileSync(join(projectRoot, 'docs/first-fleet.md'), 'utf8').matchAll(
    /```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?/gs,
  ),
].map(([, commands, shown = '']) => ({
  commands: commands!.replace('%03g 200', `%03g ${size}`),
  shown,
}));

/** Without the counts, which depend on the fleet's size, and the layout that follows from them. */
function essence(text: string): string[] {
  return text
    .replaceAll(/(?<![\w.:"-])\d+(?![\w.-])/g, 'N')
    .replaceAll(/till-shop-(\d+)-[\w-]+/g, 'till-shop-$1')
    .split('\n')
    .map((line) => line.trim().replaceAll(/\s+/g, ' '))
    .filter((line) => line !== '' && line !== '…');
}

describe.skipIf(lacksCluster() || process.platform === 'win32')(
  'the guide to a first fleet',
  () => {
    const cluster = useCluster({ crds: true, controllerManager: true });
    useController(cluster);

    it('runs as it is written, and prints what it shows', async () => {
      const shops = new Shops(cluster);
      await shops.open(names);
      onTestFinished(() => shops.close());
      const [cwd, bin] = [folderWith(), folderWith()];
      symlinkSync(pluginFile, join(bin, 'kubectl-yurt'));
      symlinkSync(findKubectl()!, join(bin, 'kubectl'));
      const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
      const env = { PATH, KUBECONFIG: cluster.kubeconfig, HOME: bin };

      const failed: string[] = [];
      for (const { commands, shown } of steps) {
        const script = `trap 'echo "$BASH_COMMAND" >&3' ERR\nexec 3>&2 2>&1\n${commands}`;
        const { stdout, stderr } = await run('bash', ['-c', script], { cwd, env });
        if (process.env.YURT_DEBUG) console.log(commands + stdout);
        failed.push(...stderr.split('\n').filter(Boolean));
        expect.soft(essence(stdout), commands).toEqual(expect.arrayContaining(essence(shown)));
      }
      expect(failed).toEqual([
        'kubectl yurt diff -f fleet',
        'kubectl yurt apply -f fleet/till.yaml --wait',
      ]);

      const containers = async () => {
        const { body } = await cluster.request(
          'GET',
          '/apis/apps/v1/namespaces/default/deployments',
        );
        return body.items.map(({ spec }) => spec.template.spec.containers[0]);
      };
      await expect.poll(containers).toMatchObject(
        names
          .filter((name) => name !== 'shop-013')
          .map((name) => ({
            image: 'registry.example.com/till:1.1',
            env: [{ name: 'STORE_ID', value: name.replace('shop-', '0') }],
          })),
      );
      expect(readFileSync(join(cwd, 'fleet/till.yaml'), 'utf8')).not.toContain('shop-0');
    }, 900_000);
  },
);
