import { type Diagnostic, titleOf } from '@yurt-toolkit/core/model';
import {
  asUpdates,
  compare,
  gapsIn,
  isIllegalUpdate,
  pairUp,
  snapshotOf,
  unknownPools,
} from '../comparison/index.js';
import {
  check,
  type OpenInput,
  openInput,
  refuseOverlays,
  refuseUnread,
  textsOf,
} from './input.js';
import type { Input, ValidateOptions } from './options.js';

/** An entry of `pools` in `diff -o json`, with the pool's workload before and after. */
export interface PoolChange {
  /** Such as `YurtAppSet/shops/web`. */
  readonly resource: string;
  readonly pool: string;
  readonly change: 'create' | 'delete' | 'restart' | 'scale' | 'update' | 'none';
  /** What becomes of its volume claims, if they do not stay. */
  readonly claims?: 'deleted' | 'replaced' | undefined;
  /** Named only where the input has several. */
  readonly environment?: string | undefined;
  readonly before?: object | undefined;
  readonly after?: object | undefined;
}

export interface DiffResult {
  /** Empty if `diagnostics` holds an error. */
  readonly pools: readonly PoolChange[];
  /** The changes that a cluster would refuse. */
  readonly illegalUpdates: readonly Diagnostic[];
  /** The other findings in the new input. */
  readonly diagnostics: readonly Diagnostic[];
  /** What the reader must know to trust the rest. */
  readonly notes: readonly string[];
}

/** What happens in each pool when `next` replaces `old`, as in `kubectl yurt diff --from`. */
export function diff(old: Input, next: Input, options: ValidateOptions = {}): DiffResult {
  const open = (input: Input): OpenInput => {
    const opened = openInput(textsOf(input, options.file), options);
    refuseOverlays(opened);
    return opened;
  };
  const input = open(next);
  const [before, after] = [snapshotOf(open(old), '/'), snapshotOf(input, '/')];
  refuseUnread([before, after]);
  const pairs = pairUp(before, after);
  const found = check({ ...input, environments: asUpdates(after, pairs) }).flatMap(
    ({ diagnostics }) => diagnostics,
  );
  const illegalUpdates = found.filter(isIllegalUpdate);
  const diagnostics = found.filter((one) => !isIllegalUpdate(one));
  if (diagnostics.some(({ severity }) => severity === 'error')) {
    return { pools: [], illegalUpdates, diagnostics, notes: input.notes };
  }
  const changes = compare(pairs, input.scopeInputs);
  const pools = changes.resources.flatMap(({ resource, pools: own, environment }) =>
    own.map(({ pool, change, claims, before, after }) => ({
      resource: titleOf(resource).replace(' ', '/'),
      pool,
      change,
      claims,
      environment,
      ...structuredClone({ before, after }),
    })),
  );
  const notes = [
    ...input.notes,
    ...gapsIn(before),
    ...unknownPools(pairs, changes, 'pass "nodepools"'),
  ];
  return { pools, illegalUpdates, diagnostics, notes };
}
