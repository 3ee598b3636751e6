import type { Loose } from '../../oracle/seeds.js';
import { storedVersionOf } from '../case.js';
import type { Lab } from '../lab.js';
import {
  change,
  hasPanicked,
  isRefused,
  namespace,
  run,
  seed,
  serves,
  storeUnchecked,
  type TraitCase,
} from './steps.js';

const framework = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'platformadmin-framework', namespace },
};
const dock = { components: [{ name: 'yurt-iot-dock' }] };

const isBeta = (lab: Lab): boolean => serves(lab, seed('beta-platform-admins'));
const inPools = (lab: Lab, ...pools: string[]): object =>
  isBeta(lab) ? { nodepools: pools } : { poolName: pools[0] };

function admin(lab: Lab, spec = {}, metadata = {}): Loose {
  return {
    apiVersion: storedVersionOf('PlatformAdmin', lab.release),
    kind: 'PlatformAdmin',
    metadata: { name: 'edgex', namespace, ...metadata },
    spec: { version: 'minnesota', platform: 'edgex', ...inPools(lab, 'east'), ...spec },
  };
}

async function images(lab: Lab): Promise<string[]> {
  return (await lab.workloads()).map(({ spec }) => spec.template.spec.containers[0].image).sort();
}

async function imagesOf(lab: Lab, spec: object, metadata = {}): Promise<string> {
  const written = admin(lab, spec, metadata);
  if (await isRefused(lab, written)) return '';
  await run(lab, written);
  return (await images(lab)).join();
}

const cases = {
  edgexHasNapa: async (lab) => (await imagesOf(lab, { version: 'napa' })).includes('core-metadata'),
  // Nothing was given to it, and the toolkit has only napa built in.
  edgexCatalogueCompiledIn: async (lab) =>
    (await imagesOf(lab, { version: 'levski' })).includes('core-metadata'),
  platformAdminHasWebhook: (lab) => isRefused(lab, admin(lab, { platform: 'other' })),
  async platformAdminJudgesStoredObject(lab) {
    await storeUnchecked(lab, admin(lab, { platform: 'other' }));
    return (await lab.replace(admin(lab))).status !== 200;
  },
  async platformAdminsToldByNameAlone(lab) {
    await run(lab, admin(lab));
    return !(await isRefused(lab, admin(lab, {}, { namespace: 'default' })));
  },
  platformAdminIgnoresRegistry: async (lab) =>
    /^(?!.*mirror).*core-metadata/.test(await imagesOf(lab, { imageRegistry: 'mirror.example' })),
  async platformAdminKeepsFirstSettings(lab) {
    const before = await imagesOf(lab, { version: 'kamakura' });
    await change(lab, admin(lab), { spec: { version: 'levski' } });
    return before !== '' && before === (await images(lab)).join();
  },
  async platformAdminKeepsRemovedPools(lab) {
    await run(lab, admin(lab));
    await change(lab, admin(lab), { spec: inPools(lab, 'west') });
    const pools = (await lab.workloads()).map(
      ({ metadata }) => metadata.labels['apps.openyurt.io/pool-name'],
    );
    return pools.includes('east') && pools.includes('west');
  },
  async platformAdminsShareOneFramework(lab) {
    const first = await imagesOf(lab, { version: 'kamakura' });
    await run(lab, admin(lab, { version: 'levski', ...inPools(lab, 'west') }, { name: 'second' }));
    const all = await images(lab);
    return all.length > first.split(',').length && all.every((image) => first.includes(image));
  },
  platformAdminOmitsSecurityServices: async (lab) =>
    /^(?!.*vault).*core-metadata/.test(await imagesOf(lab, { security: true })),
  async panicsOnUnparsableFramework(lab) {
    await run(lab, { ...framework, data: { framework: 'components: [' } }, admin(lab));
    return hasPanicked(lab);
  },
  async newPlatformAdminsRace(lab) {
    for (let round = 0; round < 8 && !hasPanicked(lab); round++) {
      const name = `race-${round}`;
      await lab.mustCreate({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
      // With one name for each pool, the webhook lets them share it with those of earlier rounds.
      const admins = ['east', 'west'].map((pool) =>
        admin(lab, inPools(lab, pool), { name: pool, namespace: name }),
      );
      await Promise.all(admins.map((each) => lab.mustCreate(each)));
      await lab.settle(2);
    }
    return hasPanicked(lab);
  },
  async platformAdminMiscountsPools(lab) {
    if (!isBeta(lab)) return undefined;
    await run(lab, admin(lab, inPools(lab, 'east', 'west')));
    const status = { replicas: 1, readyReplicas: 1, updatedReplicas: 1, availableReplicas: 1 };
    for (const workload of await lab.workloads()) await lab.patch(workload, { status }, '/status');
    await lab.settle(1);
    await change(lab, admin(lab), { metadata: { labels: { seen: 'again' } } });
    return (await lab.get(admin(lab))).status.unreadyComponentNum < 0;
  },
  async platformAdminIgnoresAdditions(lab) {
    const { spec } = seed('sets').spec.workload.workloadTemplate.deploymentTemplate;
    const annotations = {
      AdditionalDeployments: JSON.stringify([{ metadata: { name: 'web' }, spec }]),
    };
    return /^(?!.*web:1).*core-metadata/.test(await imagesOf(lab, {}, { annotations }));
  },
  async componentRevisionsKeepWholeName(lab) {
    if (!isBeta(lab)) return undefined;
    const name = 'x'.repeat(24);
    await run(lab, admin(lab, {}, { name }));
    const revisions = await lab.list('apps/v1', 'ControllerRevision');
    const whole = `${name}-edgex-core-common-config-bootstrapper-`;
    return revisions.some(({ metadata }) => metadata.name.startsWith(whole));
  },
  iotDockTooOldForNapa: async (lab) =>
    (await imagesOf(lab, { version: 'napa', ...dock })).includes('yurt-iot-dock:v1.4.0'),
  iotDockHasOldTags: async (lab) => (await imagesOf(lab, dock)).includes('yurt-iot-dock:latest'),
} satisfies Record<string, TraitCase>;

const whereServed =
  (shows: TraitCase): TraitCase =>
  async (lab) =>
    isBeta(lab) || serves(lab, seed('alpha-platform-admins')) ? shows(lab) : undefined;

export const platformAdminTraits = Object.fromEntries(
  Object.entries(cases).map(([name, shows]) => [name, whereServed(shows)]),
) as Record<keyof typeof cases, TraitCase>;
