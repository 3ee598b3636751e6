import type { Loose } from '../seeds.js';
import type { Dice } from './dice.js';

/** A namespace with its rules, and some cases to try in it. */
export interface Scene {
  /** Of the Namespace. */
  labels?: Record<string, string | undefined>;
  /** Those of a kind with namespaces go into the scene's. */
  objects: Loose[];
  /** Whether the toolkit reads the objects from the cluster, rather than from its input. */
  fromCluster: boolean;
  /** Each is the sets of one input. */
  cases: Loose[][];
  /** What runs there already: other people's pods, and an earlier version of the sets. */
  running?: { pods: Loose[]; sets: Loose[] };
}

/** `id` is the name of the namespace, and makes the names of cluster-wide objects unique. */
export type SceneMaker = (dice: Dice, id: string) => Scene;

export function object(apiVersion: string, kind: string, name: string, fields: object = {}): Loose {
  return { apiVersion, kind, metadata: { name }, ...fields };
}

export function container(name: string, fields: object = {}): Loose {
  return { name, image: 'example.com/app:1', ...fields };
}

export interface SetOptions {
  name?: string;
  pools?: string[];
  /** Gives a pod template's `spec`, and optionally its `metadata`. */
  template: () => Loose;
  replicas?: () => number;
  /** Makes it a StatefulSet. */
  claims?: Loose[] | undefined;
}

/** In a third of the sets, a tweak gives one pool other pods, or another number of them. */
export function setOf(dice: Dice, options: SetOptions): Loose {
  const { name = 'web', template, replicas = () => 1, claims } = options;
  const pools = options.pools ?? dice.some(1, 3, ['east', 'north', 'west']);
  const { metadata, spec } = template();
  const labels = { ...metadata?.labels, app: name };
  const workload = {
    spec: {
      replicas: replicas(),
      selector: { matchLabels: { app: name } },
      template: { metadata: { ...metadata, labels }, spec },
      ...(claims && { serviceName: name, volumeClaimTemplates: claims }),
    },
  };
  const { containers } = template().spec;
  const patch = { operation: 'replace', path: '/spec/template/spec/containers', value: containers };
  const tweaks = dice.chance(70) ? { patches: [patch] } : { replicas: replicas() };
  // A tweak for the only pool would leave the template itself unused.
  const isTweaked = pools.length > 1 && dice.chance(50);
  return object('apps.openyurt.io/v1beta1', 'YurtAppSet', name, {
    spec: {
      pools,
      workload: {
        workloadTemplate: { [claims ? 'statefulSetTemplate' : 'deploymentTemplate']: workload },
        workloadTweaks: isTweaked ? [{ pools: [dice.pick(pools)], tweaks }] : undefined,
      },
    },
  });
}

export function casesOf(make: (index: number) => Loose): Loose[][] {
  return Array.from({ length: 4 }, (_, index) => [make(index)]);
}
