import type { LiveObject } from '@yurt-toolkit/core/live';
import { listAt, numberAt, textAt } from '@yurt-toolkit/core/model';
import {
  definitionsOf,
  type EarlierPatch,
  type Release,
  releaseNamed,
  releaseOf,
} from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { ListOptions } from '../api/list.js';
import { keyOf } from '../api/objects.js';
import { ifReadable } from '../errors/errors.js';
import { controllerFor, namesOfController } from './selection.js';

/** The Deployment of OpenYurt's own controllers. */
export interface UpstreamManager {
  readonly deployment: LiveObject;
  readonly container: unknown;
  readonly image: string;
  /** Absent when the tag, such as `latest`, names no known release. */
  readonly release: Release | EarlierPatch | undefined;
}

const managerNames = ['yurt-manager', 'yurt-app-manager'];

/** Where a manager's Deployment is looked for. A fleet has too many Deployments to read them all. */
export const managerSearches: readonly ListOptions[] = [
  { namespace: 'kube-system' },
  { labelSelector: `app.kubernetes.io/name in (${managerNames.join()})` },
  ...managerNames.map((name) => ({ fieldSelector: `metadata.name=${name}` })),
];

/** A forbidden read finds nothing. */
export async function findManagers(client: ClusterClient): Promise<UpstreamManager[]> {
  const lists = await Promise.all(
    managerSearches.map((search) => ifReadable(client.list(builtIn.deployments, search))),
  );
  return managersAmong(lists.flatMap((list) => list ?? []));
}

/** Each once, and those that are scaled to 0 last. */
export function managersAmong(deployments: readonly LiveObject[]): UpstreamManager[] {
  const distinct = new Map(deployments.map((deployment) => [keyOf(deployment), deployment]));
  return [...distinct.values()]
    .flatMap(asManager)
    .sort((left, right) => Number(isScaledDown(left)) - Number(isScaledDown(right)));
}

export function isScaledDown({ deployment }: UpstreamManager): boolean {
  return numberAt(deployment, ['spec', 'replicas']) === 0;
}

/** Whether it writes a kind now, or may at any moment: a pod that is restarting counts. */
export function runsKind(manager: UpstreamManager, kind: string): boolean {
  if (controllerFor(kind) === undefined) return false;
  if (hasOutdatedPods(manager)) return true;
  return !isScaledDown(manager) && hasController(manager, kind) && !turnsOff(manager, kind);
}

/** Until a rollout is over, some pods run with the earlier image and flags. */
function hasOutdatedPods(manager: UpstreamManager): boolean {
  const { deployment } = manager;
  const status = (field: string): number => numberAt(deployment, ['status', field]) ?? 0;
  const isObserved = status('observedGeneration') === deployment.metadata.generation;
  const current = isObserved && !isScaledDown(manager) ? status('updatedReplicas') : 0;
  return status('replicas') > current;
}

function hasController({ release }: UpstreamManager, kind: string): boolean {
  return (
    release === undefined ||
    definitionsOf(kind).some(({ native }) => native.includes(releaseOf(release)))
  );
}

/** Whether its `--controllers` flag surely leaves out the controller of a kind. */
export function turnsOff({ container, release }: UpstreamManager, kind: string): boolean {
  const controller = controllerFor(kind);
  const items = controllersFlag(container);
  // A variable could hold any name.
  if (controller === undefined || items.length === 0 || items.join().includes('$')) return false;
  const names = namesOfController(controller);
  // The first mention decides. In 1.3, "*" is a mention of all.
  const mention = items.find(
    (item) => names.includes(item.replace(/^-/, '')) || (item === '*' && release === '1.3'),
  );
  return mention === undefined ? !items.includes('*') : mention.startsWith('-');
}

function controllersFlag(container: unknown): string[] {
  const line = [...listAt(container, ['command']), ...listAt(container, ['args'])].join(' ');
  const values = line.matchAll(/--controllers[= ]["']?([^\s"']*)/g);
  return [...values].flatMap(([, value = '']) => value.split(',')).filter(Boolean);
}

function asManager(deployment: LiveObject): UpstreamManager[] {
  return listAt(deployment, ['spec', 'template', 'spec', 'containers']).flatMap((container) => {
    const image = textAt(container, ['image']) ?? '';
    const [, repository = '', tag = ''] = /([^/:@]+)(?::([^/]*)|@.*)?$/.exec(image) ?? [];
    const names = [repository, textAt(container, ['name']) ?? ''];
    if (!names.some((name) => managerNames.includes(name))) return [];
    return [{ deployment, container, image, release: releaseNamed(tag) }];
  });
}
