import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { selectControllers } from '@yurt-toolkit/cluster';
import { version } from '../../package.json';
import { lacks } from '../harness/binaries.js';
import { run } from '../harness/process.js';
import { all, chart, helmFile, image } from './chart.js';

describe.skipIf(lacks(helmFile, 'Helm'))('the chart’s values', () => {
  const render = (...flags: string[]) => run(helmFile, ['template', 'test', chart, ...flags]);
  const controllers = (list: string) => `--set-json=controllers=${JSON.stringify(list)}`;

  it('has the package’s version', () => {
    expect(readFileSync(join(chart, 'Chart.yaml'), 'utf8')).toContain(`appVersion: ${version}\n`);
  });

  it.each([
    [[], 'pass --set image.repository=NAME'],
    [[image, controllers('-nodepool')], 'leaves none to run'],
    [[image, '--set=webhooks.enable=true'], 'enable'],
  ])('refuses %j', async (flags, cause) => {
    expect(await render(...flags)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  });

  it('keeps a tag that looks like a number', async () => {
    const { stdout } = await render(image, '--set-json=image.tag=20250131');
    expect(stdout).toContain('image: "example.com/yurt-toolkit:20250131"');
  });

  it('mounts an EdgeX catalogue, and passes it', async () => {
    const { stdout } = await render(image, '--set=edgexCatalogue.volume.configMap.name=edgex');
    const { spec } = loadAll(stdout).find(({ kind }) => kind === 'Deployment').spec.template;
    const [{ args, volumeMounts }] = spec.containers;
    expect(spec.volumes).toEqual([{ name: volumeMounts[0].name, configMap: { name: 'edgex' } }]);
    expect(args).toContain(`--edgex-catalogue=${volumeMounts[0].mountPath}`);
  });

  it.each([
    '',
    '-nodelifecycle,*',
    '*, -yurt-app-set-controller',
    'yurtappdaemon,-yurtappdaemon',
    '-nodepool,nodepool,yurtappset',
    '-platform-admin-controller,*',
  ])('grants permissions to the controllers that %j runs', async (list) => {
    const { stdout } = await render(image, controllers(list));
    const granted = all.filter((name) => stdout.includes(`[${name}s/status]`));
    expect(granted).toEqual(selectControllers([list], all).enabled);
  });
});
