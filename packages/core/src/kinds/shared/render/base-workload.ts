import {
  kubernetesShape,
  type LabelSelector,
  type ObjectMeta,
  type PodSpec,
} from '@yurt-toolkit/schemas';
import { combine, type Workload } from '../../../kubernetes/index.js';
import { type Path, startsWith } from '../../../model/index.js';
import { podLabelsPath, wellKnownKeys } from './keys.js';
import type { Pool } from './pools.js';
import type { Origin } from './rendering.js';
import type { Template, WorkloadResource } from './resource.js';

/** A pool's workload before any tweak, patch or overrider. */
export interface BaseWorkload {
  readonly workload: Workload;
  readonly originOf: (path: Path) => Origin;
  /** The values by which the controller knows its workloads, which no patch may take away. */
  readonly reserved: readonly Path[];
}

/** Which workload is wanted. */
export interface WorkloadIdentity {
  readonly pool: Pool;
  /** Names have rules of their own, so a workload that is only judged needs neither of these. */
  readonly name?: string;
  readonly revision?: string;
}

type Labels = ObjectMeta['labels'];

/** What differs between the kinds. */
interface Parts {
  readonly labels?: Labels;
  readonly annotations: Labels;
  readonly selector: LabelSelector | undefined;
  readonly podLabels?: Labels;
  readonly podSpec: PodSpec;
}

const { poolLabel, revisionLabel } = wellKnownKeys;

export const alwaysReserved: readonly Path[] = [
  ['apiVersion'],
  ['kind'],
  ['metadata', 'name'],
  ['metadata', 'namespace'],
  ['metadata', 'labels', poolLabel],
  ['metadata', 'labels', revisionLabel],
  ['spec', 'selector', 'matchLabels', poolLabel],
  [...podLabelsPath, poolLabel],
  [...podLabelsPath, revisionLabel],
];

export const fromController: Origin = { source: 'controller', path: [] };

export function fromResource(...path: Path): Origin {
  return { source: 'resource', path };
}

export function fromTemplate(template: Template, reserved: readonly Path[], path: Path): Origin {
  const isReserved = reserved.some((prefix) => startsWith(path, prefix));
  return isReserved ? fromController : fromResource(...template.path, ...path);
}

/** Puts a workload together, with the labels that every kind's controller adds. */
export function assemble(
  { metadata: { namespace } }: WorkloadResource,
  { kind, metadata: written, spec }: Template,
  { pool, name = 'workload', revision = 'revision' }: WorkloadIdentity,
  parts: Parts,
): Workload {
  const own = { [poolLabel]: pool.name, [revisionLabel]: revision };
  const metadata: ObjectMeta = namespace ? { name, namespace } : { name };
  metadata.labels = combine(written?.labels, parts.labels, own);
  metadata.annotations = combine(written?.annotations, parts.annotations);
  const matchLabels = combine(parts.selector?.matchLabels, { [poolLabel]: pool.name });
  // Object.assign and not spreads, for the reason that `combine` gives.
  const selector = Object.assign({}, parts.selector, { matchLabels });
  const podMetadata = spec.template?.metadata;
  const labels = combine(podMetadata?.labels, parts.podLabels, own);
  const pods = { metadata: Object.assign({}, podMetadata, { labels }), spec: parts.podSpec };
  const template = withUnknownFieldsOf(spec.template, 'PodTemplateSpec', pods);
  return {
    apiVersion: 'apps/v1',
    kind,
    metadata: withUnknownFieldsOf(written, 'ObjectMeta', metadata),
    spec: Object.assign({}, spec, { selector, template }),
  };
}

/** Any that decoding has kept must not get lost where a struct is built anew. */
function withUnknownFieldsOf<T extends object>(
  written: object | undefined,
  type: 'ObjectMeta' | 'PodTemplateSpec',
  built: T,
): T {
  const { fields } = kubernetesShape(type);
  const unknown = Object.entries(written ?? {}).filter(([key]) => !fields.has(key));
  return unknown.length === 0 ? built : { ...built, ...Object.fromEntries(unknown) };
}
