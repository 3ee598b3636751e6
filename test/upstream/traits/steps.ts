import { findDefinition } from '@yurt-toolkit/schemas';
import type { Loose } from '../../oracle/seeds.js';
import { isNamespaced } from '../case.js';
import type { Lab } from '../lab.js';
import { seedOf } from '../mutants.js';

/** Whether a manager shows the trait. Undefined if its release lacks what the case needs. */
export type TraitCase = (lab: Lab) => Promise<boolean | undefined>;

export const namespace = 'traits';

/** The first resource of a seed, after a change. */
export function seed(
  family: string,
  change?: (spec: Loose, resource: Loose) => unknown,
  index = 0,
): Loose {
  const [resource] = seedOf(family, 'web', index);
  if (isNamespaced(resource)) resource.metadata.namespace = namespace;
  change?.(resource.spec, resource);
  return resource;
}

export function serves(lab: Lab, { apiVersion, kind }: Loose): boolean {
  return findDefinition(apiVersion, kind)?.served.includes(lab.release) === true;
}

export function runsNatively(lab: Lab, { apiVersion, kind }: Loose): boolean {
  return findDefinition(apiVersion, kind)?.native.includes(lab.release) === true;
}

/** Creates each object, and lets the manager act on it. Gives the first as it was admitted. */
export async function run(lab: Lab, ...objects: Loose[]): Promise<Loose> {
  const admitted: Loose[] = [];
  for (const object of objects) {
    admitted.push(await lab.mustCreate(object));
    await lab.settle(1);
  }
  return admitted[0];
}

export async function change(
  lab: Lab,
  object: Loose,
  patch: object,
  subresource = '',
): Promise<void> {
  const { status, body } = await lab.patch(object, patch, subresource);
  if (status !== 200) throw new Error(`${object.kind} could not be changed: ${body.message}`);
  await lab.settle(1);
}

export async function isRefused(lab: Lab, object: Loose): Promise<boolean> {
  return (await lab.create(object, true)).status !== 201;
}

/** Stores it while the manager's webhooks are not registered, and lets the manager see it. */
export async function storeUnchecked(lab: Lab, object: Loose): Promise<void> {
  await lab.manager.removeWebhooks();
  while (await isRefused(lab, object)) await lab.settle();
  await lab.mustCreate(object);
  await lab.manager.installChart();
  await lab.settle(1);
}

export function hasPanicked(lab: Lab): boolean {
  return /Observed a panic|\bpanic: /.test(lab.manager.log);
}

export async function workloadIn(lab: Lab, pool: string): Promise<Loose | undefined> {
  const workloads = await lab.workloads();
  return workloads.find(({ metadata }) => metadata.labels['apps.openyurt.io/pool-name'] === pool);
}

export async function podIn(lab: Lab, pool: string): Promise<Loose> {
  return (await workloadIn(lab, pool)).spec.template.spec;
}
