import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { projectRoot } from '../../harness/plugin.js';
import type { Loose } from '../../oracle/seeds.js';
import { buildFromEnvironment } from '../chart.js';
import { daemon, poolNames, pools, resource, templateOf, yamlOf } from './fleet.js';
import { Installation } from './installation.js';

const guide = readFileSync(join(projectRoot, 'docs', 'upgrading.md'), 'utf8');

/** The commands under a step's heading, with the flag that the page asks for with Helm 4. */
function commandsOf(step: number): string[] {
  const section = guide.split(/^### /m).find((text) => text.startsWith(`${step}. `))!;
  const blocks = [...section.matchAll(/```sh\n([^]*?)\n```/g)].map(([, block]) => block!);
  return blocks
    .flatMap((block) => block.split(/(?<!\|)\n/))
    .map((command) => (command.startsWith('helm') ? `${command} --force-conflicts` : command));
}

const toleration = { key: 'site', operator: 'Exists', effect: 'NoSchedule' };
const patch = { spec: { template: { spec: { containers: [{ name: 'shop', image: 'shop:2' }] } } } };
const shop = resource('apps.openyurt.io/v1alpha1 YurtAppSet', 'shop', {
  spec: {
    selector: { matchLabels: { app: 'shop' } },
    workloadTemplate: { deploymentTemplate: templateOf('shop') },
    topology: {
      pools: poolNames.map((name) => ({
        name,
        nodeSelectorTerm: {
          matchExpressions: [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: [name] }],
        },
        replicas: name === 'leeds' ? 2 : 1,
        ...(name === 'porto' && { patch, tolerations: [toleration] }),
      })),
    },
  },
});
const overrider = resource('apps.openyurt.io/v1alpha1 YurtAppOverrider', 'agent-sites', {
  subject: { apiVersion: 'apps.openyurt.io/v1alpha1', kind: 'YurtAppDaemon', name: 'agent' },
  entries: [
    { pools: ['osaka'], items: [{ image: { containerName: 'agent', imageClaim: 'agent:2' } }] },
  ],
});
const edgex = resource('iot.openyurt.io/v1alpha2 PlatformAdmin', 'edgex', {
  spec: { version: 'minnesota', poolName: 'porto' },
});

// Each test goes on from where the one before it stopped.
describe('docs/upgrading.md, from 1.4 to 1.7', () => {
  let openyurt: Installation;
  let pods: Map<string, string>;
  let settings: Loose[];

  const follow = async (step: number) => {
    for (const command of commandsOf(step)) await openyurt.must(command);
  };
  /** What an operator has asked each pool to run. */
  const settingsNow = async () =>
    (await openyurt.list('deployments'))
      .map(({ metadata, spec: { replicas, template } }) => ({
        place: `${template.metadata.labels.app} in ${metadata.labels['apps.openyurt.io/pool-name']}`,
        replicas,
        containers: template.spec.containers.map(({ image, env }: Loose) => ({ image, env })),
        tolerations: template.spec.tolerations,
      }))
      .sort((one, other) => one.place.localeCompare(other.place));

  beforeAll(async () => {
    openyurt = await Installation.open(
      buildFromEnvironment('YURT_OLD_UPSTREAM'),
      buildFromEnvironment(),
    );
    const files = {
      pools: pools('v1beta1'),
      shop: [shop],
      agent: [daemon('agent'), overrider],
      edgex: [edgex],
    };
    for (const [name, objects] of Object.entries(files)) {
      openyurt.write(`manifests/${name}.yaml`, yamlOf(...objects));
    }
    await openyurt.must('kubectl yurt apply --wait -R manifests');
    pods = await openyurt.settledPods();
    settings = await settingsNow();
  });
  afterAll(() => openyurt.close());

  test('apply --wait has waited for the overrider', () => {
    expect(settings.find(({ place }) => place === 'agent in osaka').containers[0].image).toBe(
      'agent:2',
    );
  });

  test('step 1 names what would break, and migrates the manifests', async () => {
    const [doctor, ...others] = commandsOf(1);
    const { status, stdout } = await openyurt.sh(doctor);
    expect(status).toBe(1);
    for (const name of ['shop', 'agent', 'edgex', 'porto']) expect(stdout).toContain(name);
    for (const command of others) await openyurt.must(command);
  });

  test.each([2, 3, 4, 5])('step %i ends no pod, and starts none', async (step) => {
    await follow(step);
    expect(await openyurt.settledPods()).toEqual(pods);
  });

  test('step 6 replaces EdgeX, and starts new workloads beside those of the set and the daemon', async () => {
    await follow(6);
    // Not the sets: a second apply would hide what the first one lost.
    await openyurt.must('kubectl yurt apply --wait --timeout 60s -f manifests/edgex.yaml');
    const ofEdgex = [...pods.values()].filter((place) => place.startsWith('edgex-'));
    expect(await openyurt.restartedSince(pods)).toEqual(ofEdgex.sort());
  });

  test('after step 7, each pool runs what it ran before, once', async () => {
    await follow(7);
    await expect.poll(settingsNow).toEqual(settings);
    // kubectl may remember v1beta1 as the preferred version, in which 1.7 does not show the field.
    const porto = (await openyurt.list('nodepools.v1beta2.apps.openyurt.io')).find(
      ({ metadata }) => metadata.name === 'porto',
    );
    expect(porto.spec.hostNetwork).toBe(true);
  });
});
