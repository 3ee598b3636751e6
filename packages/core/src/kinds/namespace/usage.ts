// What workloads, and the objects that a cluster holds, take from the quotas of a namespace.
import type { PersistentVolumeClaimSpec, PodSpec, Target } from '@yurt-toolkit/schemas';
import {
  amountCountedBy,
  claimsOf,
  claimUsage,
  fieldOfAmount,
  objectUsage,
  podAmounts,
  type PodAmounts,
  podUsage,
  type Quota,
  readQuota,
  type Requirements,
  type Usage,
  withOverhead,
  type Workload,
} from '../../kubernetes/index.js';
import { mapAt, type Path, textAt, valueAt } from '../../model/index.js';
import type { ObjectEntry } from '../shared/objects.js';
import type { Scope } from '../shared/scope.js';
import { amountsOf, defaultsIn, rootField } from './shared.js';

export interface KnownQuota extends Quota {
  readonly entry: ObjectEntry;
}

/** One kind of object that a workload is, or makes. */
export interface Part {
  readonly usage: Usage;
  readonly copies: bigint;
  /** The copies that a rolling update adds. */
  readonly surge: bigint;
  /** Where the workload sets the amount that a key of a quota sums. */
  readonly pathOf?: (key: string) => Path | undefined;
}

const defaultClassAnnotation = 'storageclass.kubernetes.io/is-default-class';

export function quotasIn(scope: Scope, namespace: string): KnownQuota[] {
  return scope
    .objects('ResourceQuota', namespace)
    .map((entry) => ({ ...readQuota(entry.value), entry }));
}

/** Measures objects as the API server would, with the defaults and classes that it fills in. */
export class Meter {
  private readonly defaults: Requirements;
  private readonly priorityClass: string;
  private readonly storageClass: string;

  constructor(
    private readonly scope: Scope,
    namespace: string,
    private readonly target: Target,
  ) {
    const onlyDefault = (kind: string, path: Path, mark: unknown): string => {
      const [only, other] = scope
        .objects(kind)
        .filter(({ value }) => valueAt(value, path) === mark);
      return only && !other ? only.name : '';
    };
    this.defaults = defaultsIn(scope, namespace);
    this.priorityClass = onlyDefault('PriorityClass', ['globalDefault'], true);
    const annotation = ['metadata', 'annotations', defaultClassAnnotation];
    this.storageClass = onlyDefault('StorageClass', annotation, 'true');
  }

  amountsOf(workload: Workload): PodAmounts {
    return amountsOf(workload, this.target, this.defaults);
  }

  podUsage(spec: PodSpec, pod: PodAmounts): Usage {
    const { runtimeClassName: runtime, priorityClassName } = spec;
    const runtimeClass = runtime ? this.scope.object('RuntimeClass', runtime) : undefined;
    const overhead = spec.overhead ?? valueAt(runtimeClass?.value, ['overhead', 'podFixed']);
    const total = withOverhead(pod, overhead);
    return podUsage(spec, pod, total, priorityClassName || this.priorityClass);
  }

  claimUsage(spec: PersistentVolumeClaimSpec): Usage {
    return claimUsage(spec, spec.storageClassName ?? this.storageClass);
  }

  partsOf(workload: Workload): Part[] {
    const { replicas = 1, template } = workload.spec ?? {};
    // In its place may be a variable, or a number that has a finding of its own.
    const copies = Number.isSafeInteger(replicas) && replicas > 0 ? BigInt(replicas) : 0n;
    const surge = surgeOf(workload, copies);
    const pod = this.amountsOf(workload);
    const pathInPod = (key: string): Path | undefined => {
      const counted = amountCountedBy(key);
      return counted && fieldOfAmount(pod, counted.side, counted.name).path;
    };
    const itself =
      workload.kind === 'StatefulSet'
        ? objectUsage('statefulsets.apps')
        : objectUsage('deployments.apps', 'replicasets.apps');
    return [
      { usage: itself, copies: 1n, surge: 0n },
      { usage: this.podUsage(template?.spec ?? {}, pod), copies, surge, pathOf: pathInPod },
      ...claimsOf(workload, rootField(this.target)).map(({ spec, field }) => ({
        usage: this.claimUsage(spec),
        copies,
        surge,
        pathOf: (key: string) =>
          key.endsWith('storage') ? field.at('resources', 'requests', 'storage').path : undefined,
      })),
    ];
  }

  /** For a Pod, claim or workload that a server has checked, and given all its defaults. */
  storedUsage({ kind, value }: ObjectEntry): Usage {
    const spec = mapAt(value, ['spec']);
    if (kind === 'PersistentVolumeClaim') {
      return claimUsage(spec, textAt(spec, ['storageClassName']) ?? '');
    }
    if (kind !== 'Pod') return objectUsage(`${kind.toLowerCase()}s.apps`);
    const pod = podAmounts(spec, rootField(this.target));
    const priorityClass = textAt(spec, ['priorityClassName']) ?? '';
    const usage = podUsage(spec, pod, withOverhead(pod, spec.overhead), priorityClass);
    const hasEnded = ['Succeeded', 'Failed'].includes(textAt(value, ['status', 'phase']) ?? '');
    return hasEnded ? { ...usage, amounts: objectUsage('pods').amounts } : usage;
  }
}

function surgeOf({ kind, spec }: Workload, replicas: bigint): bigint {
  const strategy = valueAt(spec, ['strategy']);
  const type = textAt(strategy, ['type']) || 'RollingUpdate';
  if (kind === 'StatefulSet' || type !== 'RollingUpdate') return 0n;
  const written = valueAt(strategy, ['rollingUpdate', 'maxSurge']) ?? '25%';
  const [, digits = '0', percent] = /^"?(\d{1,10})(%)?"?$/.exec(JSON.stringify(written)) ?? [];
  const surge = percent ? (replicas * BigInt(digits) + 99n) / 100n : BigInt(digits);
  // The new ReplicaSet never has more pods than the Deployment asks for.
  return surge < replicas ? surge : replicas;
}

/** What some parts take of one key of a quota. An amount that cannot be told counts as none. */
export function takenBy(
  parts: readonly Part[],
  quota: Quota,
  key: string,
  count: 'copies' | 'surge' = 'copies',
): bigint {
  let sum = 0n;
  for (const part of parts) {
    const amount = part.usage.amounts.get(key);
    if (amount && quota.covers(part.usage)) sum += amount * part[count];
  }
  return sum;
}
