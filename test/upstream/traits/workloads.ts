import { withValue } from '@yurt-toolkit/core/kubernetes';
import type { Loose } from '../../oracle/seeds.js';
import type { Lab } from '../lab.js';
import {
  change,
  hasPanicked,
  isRefused,
  podIn,
  run,
  runsNatively,
  seed,
  serves,
  type TraitCase,
  workloadIn,
} from './steps.js';

const templateOf = (spec: Loose): Loose =>
  (spec.workload ?? spec).workloadTemplate.deploymentTemplate;
const isBeta = (lab: Lab): boolean => runsNatively(lab, seed('sets'));
const nativeSet = (lab: Lab, edit?: (spec: Loose) => unknown): Loose =>
  seed(isBeta(lab) ? 'sets' : 'alpha-sets', edit);
const alphaStatefulSets = (edit?: (spec: Loose) => unknown): Loose =>
  seed('alpha-sets-with-more', edit, 1);

/** A case for releases that run YurtAppDaemons. */
function withDaemon(
  edit: (spec: Loose) => unknown,
  shows: (lab: Lab) => Promise<boolean> | boolean,
): TraitCase {
  return async (lab) => {
    const daemon = seed('daemons', edit);
    if (!runsNatively(lab, daemon)) return undefined;
    await run(lab, daemon);
    return shows(lab);
  };
}

function withAlphaSet(
  edit: (spec: Loose) => unknown,
  shows: (lab: Lab) => Promise<boolean>,
): TraitCase {
  return async (lab) => {
    const set = seed('alpha-sets', edit);
    // 1.7 refuses a pool without replicas.
    if (await isRefused(lab, set)) return undefined;
    await run(lab, set);
    return shows(lab);
  };
}

/** A case for releases that have JSON patches, in a tweak or in an overrider. */
function withPatch(patch: object, shows: (pod: Loose) => boolean): TraitCase {
  return async (lab) => {
    const patches = [patch];
    const overrider = seed(
      'set-overriders',
      (_, each) => (each.entries = [{ pools: ['east'], patches }]),
    );
    if (isBeta(lab)) {
      await run(
        lab,
        seed('sets', (spec) => (spec.workload.workloadTweaks[0].tweaks = { patches })),
      );
    } else if (serves(lab, overrider)) await run(lab, overrider, seed('alpha-sets'));
    else return undefined;
    return shows(await podIn(lab, 'east'));
  };
}

const onlyExpressions = (lab: Lab): Loose =>
  nativeSet(lab, (spec) => {
    const selector = { matchExpressions: [{ key: 'app', operator: 'Exists' }] };
    templateOf(spec).spec.selector = selector;
    if (spec.selector) spec.selector = selector;
  });

export const workloadTraits = {
  async panicEndsManager(lab) {
    await run(
      lab,
      nativeSet(lab, (spec) => (spec.revisionHistoryLimit = -5)),
    );
    return hasPanicked(lab) ? !lab.manager.isRunning : undefined;
  },
  async selectorNeedsMatchLabels(lab) {
    await run(lab, onlyExpressions(lab));
    return hasPanicked(lab);
  },
  upstreamWorkloadWebhooks: (lab) =>
    isRefused(
      lab,
      nativeSet(
        lab,
        (spec) => (templateOf(spec).spec.template.spec.containers[0].name = 'Not Valid'),
      ),
    ),
  async webhooksFillRequiredFields(lab) {
    const pool = seed('alpha-pools', (spec) => (spec.selector = { matchExpressions: [{}] }));
    return !(await isRefused(lab, pool));
  },
  convertsAlphaSets: withAlphaSet(
    () => undefined,
    async (lab) =>
      (await workloadIn(lab, 'east')).metadata.ownerReferences[0].apiVersion.endsWith('v1beta1'),
  ),
  appSetConversionDropsPoolSettings: withAlphaSet(
    () => undefined,
    async (lab) => (await podIn(lab, 'west')).tolerations === undefined,
  ),
  async conversionShufflesPools(lab) {
    const set = seed('alpha-sets');
    await run(lab, set);
    const pods = async () => JSON.stringify((await workloadIn(lab, 'east')).spec.template);
    const before = await pods();
    // Go's maps swap two keys about one time in eight.
    for (let update = 0; update < (isBeta(lab) ? 60 : 10); update++) {
      await lab.replace(set);
      await lab.settle();
      if (before !== (await pods())) return true;
    }
    return false;
  },
  async setWebhookNeedsDeployment(lab) {
    const { body } = await lab.create(alphaStatefulSets(), true);
    // On loopback the server speaks HTTP/2, which has other words for a handler that crashed.
    return /EOF|INTERNAL_ERROR/.test(body.message);
  },
  async prunesPoolPatches(lab) {
    return /unknown field/.test(
      (await lab.create(seed('alpha-sets-with-more'), true)).body.message,
    );
  },
  async statefulSetStatusPanics(lab) {
    const set = isBeta(lab) ? seed('stateful-sets') : alphaStatefulSets();
    if (await isRefused(lab, set)) return undefined;
    await run(lab, set);
    return hasPanicked(lab);
  },
  decodesPatchesOverOld: withPatch(
    { operation: 'remove', path: '/spec/template/spec/containers/0/ports' },
    (pod) => pod.containers[0].ports !== undefined,
  ),
  skipsStartOfPatchPath: withPatch(
    { operation: 'add', path: 'start/spec/template/spec/hostname', value: 'web' },
    (pod) => pod.hostname === 'web',
  ),
  unsetPoolReplicasAreZero: withAlphaSet(
    (spec) => {
      delete spec.topology.pools[0].replicas;
      // Without it, 1.7 gives 0 as well.
      spec.revisionHistoryLimit = 10;
    },
    async (lab) => (await workloadIn(lab, 'east')).spec.replicas === 0,
  ),
  async readsOnlyPoolExpressions(lab) {
    if (isBeta(lab)) return undefined;
    const matchFields = [{ key: 'metadata.name', operator: 'In', values: ['one'] }];
    await run(
      lab,
      seed('alpha-sets', (spec) => (spec.topology.pools[0].nodeSelectorTerm = { matchFields })),
    );
    return JSON.stringify((await podIn(lab, 'east')).affinity).includes('"nodeSelectorTerms":[{}]');
  },
  async copiesSomeTemplateFields(lab) {
    const set = alphaStatefulSets(({ selector, workloadTemplate }) =>
      Object.assign(workloadTemplate.statefulSetTemplate.spec, { selector, minReadySeconds: 5 }),
    );
    if (await isRefused(lab, set)) return undefined;
    await run(lab, set);
    return (await workloadIn(lab, 'east')).spec.minReadySeconds === undefined;
  },
  async needsHistoryLimit(lab) {
    await lab.createBeforeInstalling(seed('daemons'));
    return hasPanicked(lab);
  },
  async defaultsOldDrivers(lab) {
    const volumes = [{ name: 'data', rbd: { monitors: ['192.0.2.1'], image: 'data' } }];
    const daemon = seed(
      'daemons',
      (spec) => (templateOf(spec).spec.template.spec.volumes = volumes),
    );
    if (!runsNatively(lab, daemon)) return undefined;
    const { spec } = await lab.mustCreate(daemon);
    return templateOf(spec).spec.template.spec.volumes[0].rbd.pool !== undefined;
  },
  defaultsHostPorts: withDaemon(
    (spec) => (templateOf(spec).spec.template.spec.hostNetwork = true),
    async (lab) => JSON.stringify((await lab.get(seed('daemons'))).spec).includes('hostPort'),
  ),
  daemonsLackStatefulSets: withDaemon(
    (spec) => (spec.workloadTemplate = alphaStatefulSets().spec.workloadTemplate),
    async (lab) => (await lab.workloads()).length === 0,
  ),
  daemonsNeedNodeAffinity: withDaemon(
    (spec) => (templateOf(spec).spec.template.spec.affinity = { podAntiAffinity: {} }),
    hasPanicked,
  ),
  stripsDaemonPlacement: withDaemon(
    () => undefined,
    async (lab) => (await podIn(lab, 'east')).nodeSelector === undefined,
  ),
  async overridesInWebhook(lab) {
    const entries = [{ pools: ['*', '-east'], items: [{ replicas: 7 }] }];
    const overrider = seed('daemon-overriders', (_, each) => (each.entries = entries));
    if (await isRefused(lab, overrider)) return false;
    await run(lab, overrider, seed('daemons'));
    return (await workloadIn(lab, 'east')).spec.replicas === 7;
  },
  async rollsOutByRevision(lab) {
    // There, the overriders' webhook puts the first revision's label back on a Deployment.
    const isStateful = lab.release === '1.4';
    const set = isStateful ? alphaStatefulSets() : nativeSet(lab);
    await run(lab, set);
    const pods = async () => JSON.stringify((await workloadIn(lab, 'east')).spec.template);
    const before = await pods();
    const template = isStateful ? 'statefulSetTemplate' : 'deploymentTemplate';
    const path = [...(isBeta(lab) ? ['workload'] : []), 'workloadTemplate', template];
    await change(
      lab,
      set,
      withValue({}, ['spec', ...path, 'metadata', 'annotations'], { note: 'new' }),
    );
    return before !== (await pods());
  },
  async writesNullCreationTimestamp(lab) {
    await run(lab, nativeSet(lab));
    const [revision] = await lab.list('apps/v1', 'ControllerRevision');
    return JSON.stringify(revision.data).includes('"creationTimestamp":null');
  },
} satisfies Record<string, TraitCase>;
