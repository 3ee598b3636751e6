// What a pool should run, by docs/rendering.md and Kubernetes' defaults. It shares no code with the
// product, and so knows only the fields that the faults use.
import { nodeLabel, poolLabel, revisionLabel, setLabel } from '../controller/namespace.js';
import { addition, appIn, type Json, templateIn } from './fleet.js';

export function selects({ pools = [], nodepoolSelector }: Json, { metadata }: Json): boolean {
  if (pools.includes(metadata.name)) return true;
  const matches = ({ key, values }: Json) => values.includes(metadata.labels[key]);
  return nodepoolSelector?.matchExpressions.every(matches) ?? false;
}

/** As the API server stores it, without its name and its revision labels. */
export function expectedWorkload(resource: Json, pool: Json): Json {
  const { kind, template } = templateIn(resource);
  const workload = { kind, ...structuredClone(template) };
  const { metadata, spec } = workload;
  const isSet = resource.kind === 'YurtAppSet';
  const inPool = { [poolLabel]: pool.metadata.name };

  Object.assign(spec.selector.matchLabels, inPool);
  Object.assign(spec.template.metadata.labels, isSet && metadata.labels, inPool);
  Object.assign(metadata.labels, inPool, isSet && { [setLabel]: resource.metadata.name });
  metadata.annotations = { 'apps.openyurt.io/ref-nodepool': pool.metadata.name };
  spec.template.spec.nodeSelector = { [nodeLabel]: pool.metadata.name };
  if (isSet) applyTweaks(workload, resource.spec.workload.workloadTweaks ?? [], pool);
  else tolerateTaints(workload, pool);
  return withDefaults(workload);
}

function applyTweaks(workload: Json, all: Json[], pool: Json): void {
  const tweaks = all.filter((tweak) => selects(tweak, pool)).map((tweak) => tweak.tweaks);
  for (const { replicas, containerImages = [] } of tweaks) {
    workload.spec.replicas = replicas ?? workload.spec.replicas;
    for (const { targetImage } of containerImages) appIn(workload).image = targetImage;
  }
  // Each patch appends a variable to the main container.
  for (const { value: variable } of tweaks.flatMap(({ patches = [] }) => patches)) {
    const value = variable.value
      .replace('{{nodepool-name}}', pool.metadata.name)
      .replace('{{nodepool-label:store}}', pool.metadata.labels.store);
    appIn(workload).env.push({ ...variable, value });
  }
}

function tolerateTaints(workload: Json, { spec: { taints = [] } }: Json): void {
  const tolerations = taints.map(({ key, effect }) => ({ key, operator: 'Exists', effect }));
  if (tolerations.length > 0) workload.spec.template.spec.tolerations = tolerations;
}

const defaults = {
  Deployment: {
    progressDeadlineSeconds: 600,
    strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: '25%' } },
  },
  StatefulSet: {
    podManagementPolicy: 'OrderedReady',
    updateStrategy: { type: 'RollingUpdate', rollingUpdate: { partition: 0 } },
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Retain', whenScaled: 'Retain' },
  },
  pod: {
    dnsPolicy: 'ClusterFirst',
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    securityContext: {},
    terminationGracePeriodSeconds: 30,
  },
  container: {
    resources: {},
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  },
  probe: { failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1 },
};

function withDefaults(workload: Json): Json {
  const { kind, spec } = workload;
  fillIn(spec, { revisionHistoryLimit: 10, ...defaults[kind], template: { spec: defaults.pod } });
  for (const container of spec.template.spec.containers) {
    fillIn(container, defaults.container);
    if (container.readinessProbe) fillIn(container.readinessProbe, defaults.probe);
  }
  return workload;
}

function fillIn(object: Json, values: object): void {
  for (const [key, value] of Object.entries(values)) {
    if (typeof value === 'object') fillIn((object[key] ??= {}), value);
    else object[key] ??= value;
  }
}

const bookkeeping = /^(yurt-toolkit\/|deployment\.kubernetes\.io\/revision$)/;

/** A live workload in the form of `expectedWorkload`, and the places of what was added by hand. */
export function dissect(live: Json): { rendered: Json; additions: string[] } {
  const additions: string[] = [];
  const strip = (value: Json, path: string): Json => {
    if (typeof value !== 'object' || value === null) return value;
    const isList = Array.isArray(value);
    const entries = Object.entries<Json>(value).flatMap(([key, inner]) => {
      const name = isList ? inner.name : key;
      if (name === addition) additions.push(path);
      if (name === addition || name === revisionLabel || bookkeeping.test(name)) return [];
      const rest = strip(inner, `${path}.${name}`);
      // A map that held only such keys.
      return key === 'annotations' && Object.keys(rest).length === 0 ? [] : [[key, rest]];
    });
    return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  const { labels, annotations } = live.metadata;
  const content = { kind: live.kind, metadata: { labels, annotations }, spec: live.spec };
  return { rendered: strip(JSON.parse(JSON.stringify(content)), ''), additions: additions.sort() };
}

/** Each field in which two values differ, with both values. */
export function differingFields(actual: Json, expected: Json, path = ''): string[] {
  const isNested = (value: Json) => typeof value === 'object' && value !== null;
  if (!isNested(actual) || !isNested(expected)) {
    const [is, should] = [actual, expected].map((value) => JSON.stringify(value) ?? 'absent');
    return is === should ? [] : [`${path.slice(1)} is ${is}, and should be ${should}`];
  }
  const keys = new Set([...Object.keys(actual), ...Object.keys(expected)]);
  return [...keys].flatMap((key) => differingFields(actual[key], expected[key], `${path}.${key}`));
}
