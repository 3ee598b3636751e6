// What someone does to a workload behind the controller's back.
import { poolLabel, revisionLabel } from '../controller/namespace.js';
import type { Dice } from '../oracle/namespaces/dice.js';
import { anyOf, type Fault } from './fault.js';
import { addition, appIn, type Json } from './fleet.js';
import type { Lab } from './lab.js';

type Changes = Record<string, (workload: Json) => unknown>;

const podSpecOf = (workload: Json): Json => workload.spec.template.spec;
const isAddition = ({ name }: Json) => name === addition;

/** Only fields that every render has: one that the next render drops would count as an addition. */
const changes: Changes = {
  image: (workload) => (appIn(workload).image = 'hotfix:1'),
  variable: (workload) => {
    const mode = appIn(workload).env?.find(({ name }) => name === 'MODE');
    if (mode) mode.value = 'debug';
  },
  request: (workload) => (appIn(workload).resources = { requests: { cpu: '2' } }),
  probe: (workload) => (appIn(workload).readinessProbe = { exec: { command: ['true'] } }),
  'node selector': (workload) => (podSpecOf(workload).nodeSelector = { disk: 'ssd' }),
  'pool label': ({ metadata }) => (metadata.labels = { ...metadata.labels, [poolLabel]: 'other' }),
};

const removals: Changes = {
  variables: (workload) => delete appIn(workload).env,
  'first variable': (workload) => appIn(workload).env?.shift(),
  requests: (workload) => delete appIn(workload).resources,
  probe: (workload) => delete appIn(workload).readinessProbe,
  'other containers': (workload) => (podSpecOf(workload).containers = [appIn(workload)]),
  'node selector': (workload) => delete podSpecOf(workload).nodeSelector,
  tolerations: (workload) => delete podSpecOf(workload).tolerations,
  replicas: ({ spec }) => delete spec.replicas,
  'revision label': ({ metadata }) => delete metadata.labels?.[revisionLabel],
  labels: ({ metadata }) => delete metadata.labels,
  annotations: ({ metadata }) => delete metadata.annotations,
  owner: ({ metadata }) => delete metadata.ownerReferences,
};

const additions: Changes = {
  label: ({ metadata }) => (metadata.labels = { ...metadata.labels, [addition]: 'yes' }),
  'pod annotation': ({ spec }) => (spec.template.metadata.annotations = { [addition]: 'yes' }),
  variable: (workload) => {
    const env = (appIn(workload).env ??= []);
    if (!env.some(isAddition)) env.push({ name: addition, value: 'yes' });
  },
  container: (workload) => {
    const { containers } = podSpecOf(workload);
    if (!containers.some(isAddition)) containers.unshift({ name: addition, image: 'proxy:1' });
  },
};

function onWorkload(
  name: string,
  weight: number,
  act: (workload: Json, lab: Lab, dice: Dice) => Promise<string | false>,
): Fault {
  const strike: Fault['strike'] = async (lab, dice) => {
    const all = lab.state.all('Deployment', 'StatefulSet');
    const staying = all.filter(({ metadata }) => !metadata.deletionTimestamp);
    const names = staying.map(({ metadata }) => metadata.name).sort();
    const chosen = anyOf(dice, names);
    const workload = staying.find(({ metadata }) => metadata.name === chosen);
    const deed = workload && (await act(workload, lab, dice));
    return deed ? `${chosen}, ${deed}` : undefined;
  };
  return { name, weight, strike };
}

function editing(name: string, weight: number, choices: Changes): Fault {
  return onWorkload(name, weight, async (workload, lab, dice) => {
    const [field, change] = dice.pick(Object.entries(choices));
    return (await lab.edit(workload, change)) && field;
  });
}

export const handEdits: Fault[] = [
  editing('field changed', 8, changes),
  editing('field removed', 9, removals),
  editing('field added', 5, additions),
  onWorkload('workload scaled', 4, async (workload, lab, dice) => {
    // A daemon's count is not repaired, and a canary with no pods would let any image pass.
    const replicas = dice.between(workload.metadata.name.startsWith('agent') ? 1 : 0, 3);
    const scale = (latest: Json) => (latest.spec = { replicas });
    return (await lab.edit(workload, scale, '/scale')) && `to ${replicas}`;
  }),
  onWorkload('workload deleted', 4, async (workload, lab, dice) => {
    const policy = dice.pick(['Background', 'Background', 'Foreground']);
    return (await lab.delete(workload, policy)) && policy;
  }),
];
