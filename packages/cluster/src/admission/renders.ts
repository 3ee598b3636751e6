import type { PlacedObject } from '@yurt-toolkit/core/engine';
import {
  identify,
  isRenderable,
  type RenderedObject,
  renderInPools,
  type Scope,
  type ScopeEntry,
  type Workload,
} from '@yurt-toolkit/core/kinds';
import { type Group, groupBy, type Path, type Place } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import { namePath } from '../apply/step.js';
import { isUsableName } from '../facts/live-objects.js';

/** Where a value of a workload is written: an object's identity, and a path in it. */
export interface Cause {
  readonly owner: string;
  readonly path: Path;
}

export interface PoolRender {
  readonly pool: string;
  readonly workload: Workload;
  /** Undefined for what the controller adds. */
  readonly causeOf: (path: Path) => Cause | undefined;
}

/** What one resource runs. */
export interface Renders {
  readonly target: Target;
  readonly scope: Scope;
  readonly namespace: string;
  /** Stands for a cause that cannot be told more exactly. */
  readonly fallback: Cause;
  /** Where the overrider is written, if the input has it. */
  readonly overrider: Place | undefined;
  readonly pools: readonly string[];
  /** In each list, the workloads differ only in values that are their pool's name. */
  readonly alike: readonly Group<PoolRender>[];
}

/** What an object of the input makes pools run. */
export function rendersOf(object: PlacedObject, scope: Scope): Renders | undefined {
  const { resource: own } = object;
  const subject = own && object.runs ? subjectOf(object, scope) : undefined;
  if (own === undefined || subject === undefined) return undefined;
  const { resource, target } = subject;
  const namespace = resource.metadata.namespace ?? 'default';
  if (!isUsableName(namespace)) return undefined;
  const { objects, overrider, pools } = renderInPools(resource, scope, target);
  const fallback = { owner: identify(own), path: namePath };
  const renders = objects.filter(isWorkload).map(({ pool = '', object: workload, originOf }) => {
    const causeOf = (path: Path): Cause | undefined => {
      const origin = originOf(path);
      if (origin.source === 'controller') return undefined;
      const source = origin.source === 'overrider' ? overrider?.resource : resource;
      const isWritten = source && (source === resource ? isRenderable(own) : overrider?.place);
      return isWritten ? { owner: identify(source), path: origin.path } : fallback;
    };
    return { pool, workload, causeOf };
  });
  const alike = [...groupBy(renders, (render) => [likenessOf(render)]).values()];
  return { target, scope, namespace, fallback, overrider: overrider?.place, pools, alike };
}

/** Equal for two workloads, or parts of them, that differ only in values that are the pool's name. */
export function likenessOf({ pool, workload }: PoolRender, part: unknown = workload): string {
  return JSON.stringify(part)
    .replace(JSON.stringify(workload.metadata?.name), '""')
    .replaceAll(JSON.stringify(pool), '""');
}

function subjectOf({ resource, target }: PlacedObject, scope: Scope): ScopeEntry | undefined {
  if (resource?.kind !== 'YurtAppOverrider') return resource && target && { resource, target };
  const { kind, name } = resource.subject;
  const isSubject = kind === 'YurtAppSet' || kind === 'YurtAppDaemon';
  const subject = isSubject ? scope.find(kind, name, resource.metadata.namespace) : undefined;
  // A subject in the input is rendered in its own turn.
  return subject?.place ? undefined : subject;
}

function isWorkload(rendered: RenderedObject<{ kind?: string }>): rendered is RenderedObject {
  return rendered.object.kind === 'Deployment' || rendered.object.kind === 'StatefulSet';
}
