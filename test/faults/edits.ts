// What an operator does to resources, pools and rollouts.
import { setOnline } from '../controller/rollouts.js';
import type { Dice } from '../oracle/namespaces/dice.js';
import { anyOf, type Fault } from './fault.js';
import {
  appIn,
  canary,
  conditionOf,
  hasPlan,
  inRegions,
  type Json,
  longDeadline,
  planChangers,
  planKey,
  plans,
  regions,
  resources,
  shop,
  shops,
  templateIn,
} from './fleet.js';

type Change = (object: Json, dice: Dice) => void;

/** There are few, so that an edit often goes back to an earlier value. */
const anyValue = (dice: Dice) => String(dice.between(0, 3));

function edit(name: string, weight: number, among: Json[], change: Change): Fault {
  const strike: Fault['strike'] = async (lab, dice) => {
    const object = dice.pick(among);
    const hasChanged = await lab.edit(object, (latest) => change(latest, dice));
    return hasChanged ? object.metadata.name : undefined;
  };
  return { name, weight, strike };
}

function editTemplate(name: string, weight: number, change: Change): Fault {
  return edit(name, weight, resources, (resource, dice) =>
    change(templateIn(resource).template, dice),
  );
}

export function setImage(workload: Json, tag: string): void {
  const app = appIn(workload);
  app.image = app.image.replace(/:.*/, `:${tag}`);
}

function anyTweak(dice: Dice, index: number): Json {
  const targetImage = `tweaked:${anyValue(dice)}`;
  if (dice.chance(25)) {
    const containerImages = [{ name: 'app', targetImage }];
    return { pools: dice.some(1, 2, shops), tweaks: { containerImages } };
  }
  const value = dice.pick(['{{nodepool-name}}', '{{nodepool-label:store}}']);
  const path = '/spec/template/spec/containers/0/env/-';
  const patch = { operation: 'add', path, value: { name: `SITE_${index}`, value } };
  const tweaks = dice.chance(40) ? { replicas: dice.between(1, 2) } : { patches: [patch] };
  return { ...anyPools(dice, 0), tweaks };
}

function anyPools(dice: Dice, least: number): Json {
  return dice.chance(30)
    ? { pools: [canary, ...dice.some(least, shops.length, shops)] }
    : { nodepoolSelector: inRegions(dice.some(Math.min(least, 1), 2, regions)) };
}

const sets = resources.filter(({ kind }) => kind === 'YurtAppSet');
const pools = shops.map((name) => shop(name, '', ''));

export const newImage = editTemplate('new image', 8, (template, dice) =>
  setImage(template, anyValue(dice)),
);

export const resourceEdits: Fault[] = [
  newImage,
  editTemplate('image that never starts', 3, (template) => setImage(template, 'bad')),
  editTemplate('variables', 3, (template, dice) => {
    const extra = dice.chance(50) ? [{ name: 'EXTRA', value: 'on' }] : [];
    appIn(template).env = [{ name: 'MODE', value: anyValue(dice) }, ...extra];
  }),
  editTemplate('sidecar added or dropped', 2, (template) => {
    const { spec } = template.spec.template;
    const sidecar = { name: 'sidecar', image: 'sidecar:0', imagePullPolicy: 'Never' };
    spec.containers = spec.containers.length > 1 ? [appIn(template)] : [appIn(template), sidecar];
  }),
  editTemplate('default spelled out or dropped', 2, ({ spec: { template } }) => {
    template.spec.dnsPolicy = template.spec.dnsPolicy ? undefined : 'ClusterFirst';
  }),
  editTemplate('field beside the pod template', 3, ({ spec }, dice) => {
    if (spec.replicas !== undefined) spec.replicas = dice.between(1, 2);
    spec.revisionHistoryLimit = dice.maybe(50, dice.between(2, 4));
  }),
  edit('tweaks', 7, sets, ({ spec }, dice) => {
    spec.workload.workloadTweaks = dice.several(0, 3, (index) => anyTweak(dice, index));
  }),
  edit('choice of pools', 4, resources, ({ kind, spec }, dice) => {
    const choice = anyPools(dice, 2);
    if (kind === 'YurtAppDaemon' && choice.pools) return;
    Object.assign(spec, { pools: undefined, nodepoolSelector: undefined }, choice);
  }),
];

export const poolEdits: Fault[] = [
  edit('label that selectors read', 3, pools, ({ metadata }, dice) => {
    metadata.labels.region = dice.pick([...regions, ...regions, 'closed']);
  }),
  edit('label that tweaks read', 3, pools, ({ metadata }, dice) => {
    metadata.labels.store = anyValue(dice);
  }),
  edit('taint', 2, pools, ({ spec }) => {
    spec.taints = spec.taints ? undefined : [{ key: 'edge', effect: 'NoSchedule' }];
  }),
  {
    name: 'pool deleted',
    weight: 2,
    async strike(lab, dice) {
      const name = dice.pick(shops);
      const parts = ['NodePool', 'Node'].flatMap((kind) => lab.state.find(kind, name) ?? []);
      for (const part of dice.chance(50) ? parts : parts.reverse()) await lab.delete(part);
      return parts.length > 0 ? name : undefined;
    },
  },
  {
    name: 'pool made',
    weight: 4,
    async strike(lab, dice) {
      const absent = shops.filter((name) => !lab.state.find('NodePool', name));
      const name = anyOf(dice, absent);
      if (name) await lab.openPool(shop(name, dice.pick(regions), anyValue(dice)));
      return name;
    },
  },
  {
    name: 'site offline or back',
    weight: 2,
    async strike({ state, cluster }, dice) {
      const node = dice.pick(state.all('Node'));
      await setOnline(cluster, node.metadata.name, !isOnline(node));
      return node.metadata.name;
    },
  },
];

export function isOnline(node: Json): boolean {
  return node.status.conditions[0].status === 'True';
}

export function rolloutReason(resource: Json): string {
  return conditionOf(resource, 'RolledOut')?.reason ?? '';
}

export function isStopped(resource: Json): boolean {
  const isPaused = resource.metadata.annotations?.['yurt-toolkit/rollout-paused'] !== undefined;
  return hasPlan(resource) && (isPaused || /Halted|Aborted/.test(rolloutReason(resource)));
}

function steering(action: string, weight: number, suits: (resource: Json) => boolean): Fault {
  const strike: Fault['strike'] = async (lab, dice) => {
    const resource = anyOf(dice, lab.state.resources.filter(suits));
    return resource && (await lab.steer(action, resource)) ? resource.metadata.name : undefined;
  };
  return { name: `rollout ${action}`, weight, strike };
}

const changers = resources.filter(({ metadata }) => planChangers.includes(metadata.name));
const isUnderWay = (resource: Json) =>
  hasPlan(resource) && rolloutReason(resource) !== 'RolloutComplete';

export const rolloutEdits: Fault[] = [
  steering('pause', 2, hasPlan),
  steering('resume', 4, isStopped),
  steering('approve', 10, (resource) => rolloutReason(resource) === 'AwaitingApproval'),
  steering('abort', 4, isUnderWay),
  steering('undo', 3, () => true),
  edit("plan's deadline", 2, plans, ({ spec }) => {
    spec.deadline = spec.deadline === longDeadline ? '1s' : longDeadline;
  }),
  edit('plan taken up or dropped', 2, changers, (resource, dice) => {
    const plan = hasPlan(resource) ? undefined : dice.pick(plans).metadata.name;
    resource.metadata.annotations = { ...resource.metadata.annotations, [planKey]: plan };
  }),
];
