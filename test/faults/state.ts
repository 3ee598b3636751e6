import { poolLabel } from '../controller/namespace.js';
import type { Json } from './fleet.js';

/** One write to the cluster. A creation has no `before`, and a deletion no `after`. */
export interface Write {
  readonly before?: Json;
  readonly after?: Json;
  readonly isByHand?: boolean;
}

/** The resource and the pool of a workload or a pod, by labels that nobody can edit. */
export function placeOf(object: Json): { resource: string; pool: string } {
  const labels = object.spec.selector?.matchLabels ?? object.metadata.labels;
  return { resource: labels.app, pool: labels[poolLabel] };
}

export function isWorkload({ kind }: Json): boolean {
  return kind === 'Deployment' || kind === 'StatefulSet';
}

export function isPodReady({ status }: Json): boolean {
  return status.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True');
}

/** What the cluster holds after some writes. */
export class State {
  private readonly objects = new Map<string, Json>();
  /** By UID, each workload as the last edit by hand left it. */
  private readonly handEdited = new Map<string, Json>();

  apply({ before, after, isByHand }: Write): void {
    const { kind, metadata } = after ?? before;
    if (after) this.objects.set(`${kind}/${metadata.name}`, after);
    else this.objects.delete(`${kind}/${metadata.name}`);
    if (after && isByHand && isWorkload(after)) this.handEdited.set(metadata.uid, after);
  }

  find(kind: string, name: string): Json {
    return this.objects.get(`${kind}/${name}`);
  }

  all(...kinds: string[]): Json[] {
    return kinds.flatMap((kind) => [...this.objects.values()].filter((one) => one.kind === kind));
  }

  get resources(): Json[] {
    return this.all('YurtAppSet', 'YurtAppDaemon');
  }

  resource(name: string): Json {
    return this.find('YurtAppSet', name) ?? this.find('YurtAppDaemon', name);
  }

  /** A resource's objects of these kinds in one pool. */
  at(resource: string, pool: string, ...kinds: string[]): Json[] {
    return this.all(...kinds).filter((object) => {
      const place = placeOf(object);
      return place.resource === resource && place.pool === pool;
    });
  }

  lastHandEditOf(workload: Json): Json {
    return this.handEdited.get(workload.metadata.uid);
  }
}
