import type { Origin, Workload } from '../../kinds/index.js';
import { type Fields, withFields } from '../../kinds/shared/conversion/fields.js';
import type { Build } from '../../kinds/shared/render/build.js';
import { replicasPath } from '../../kinds/shared/render/keys.js';
import { formatPointer, shapeOf, withValue } from '../../kubernetes/index.js';
import { deepEqual, isList, isObject, type Path, valueAt } from '../../model/index.js';
import type { ValueMove } from '../draft.js';
import { stated } from '../values.js';
import { below, patchesBetween, type Spellings, withStored } from './json-patches.js';
import type { PoolPair } from './pool-pairs.js';
import { itemKey, withSafeOrder } from './quirks.js';
import { authored, changedImages } from './workloads.js';

/** An item of `workloadTweaks`. The paths of its moves lead into it. */
export interface Tweak {
  readonly value: Fields;
  readonly moves: readonly ValueMove[];
  /** The pool that it was worked out for. */
  readonly pair?: PoolPair;
}

/** What a pool ran, in a form that OpenYurt's patches can reach from the template. */
export interface Goal {
  readonly pair: PoolPair;
  readonly workload: Workload;
  readonly originOf: (path: Path) => Origin;
}

export function goalOf(pair: PoolPair, build: Build, base: Workload): Goal {
  const ran = authored(build.workload, pair.after.name);
  const ordered = withSafeOrder(base, ran, shapeOf(base)) as Workload;
  const respelt = asWritten(withStored(base), withStored(ordered)) as Workload;
  // A pool that asks for one replica still says so, though that is the default.
  const workload = withValue(respelt, replicasPath, valueAt(ran, replicasPath));
  return { pair, workload, originOf: (path) => build.originOf(pathBefore(workload, ran, path)) };
}

/** Spells as the template does whatever is stored the same, so that no default is written out. */
function asWritten(base: Spellings, ran: Spellings): unknown {
  if (base.written !== undefined && deepEqual(base.stored, ran.stored)) return base.written;
  const inner = (step: string | number): unknown => asWritten(below(base, step), below(ran, step));
  if (isList(ran.written)) return ran.written.map((_, index) => inner(index));
  if (!isObject(ran.written)) return ran.written;
  return Object.fromEntries(Object.keys(ran.written).map((key) => [key, inner(key)]));
}

/** Follows items by their keys, since they may have been put in another order. */
function pathBefore(after: unknown, before: unknown, [step, ...rest]: Path): Path {
  if (step === undefined) return [];
  const item = valueAt(after, [step]);
  const isSame = (other: unknown): boolean => itemKey(other) === itemKey(item);
  const isMoved = isList(before) && !isSame(valueAt(before, [step]));
  const old = isMoved ? before.findIndex(isSame) : step;
  return [old, ...pathBefore(item, valueAt(before, [old]), rest)];
}

/** The tweak that makes a pool's workload of the template; none if it is that already. */
export function tweakTowards(goal: Goal, template: Workload, isScaledLater: boolean): Tweak[] {
  const { pair, workload, originOf } = goal;
  const moves: ValueMove[] = [];
  const addMove = (path: Path, ...to: Path): void => {
    const { source, path: from } = originOf(path);
    // What is still in the template keeps its comments there.
    const isOwn = source === 'overrider' || from[1] === 'topology';
    const hasLeft = source === 'resource' && valueAt(template, path) === undefined;
    if (isOwn || hasLeft) moves.push({ source, from, to: ['tweaks', ...to] });
  };

  const replicas = valueAt(workload, replicasPath);
  const isStated = originOf(replicasPath).path[1] === 'topology';
  const setsReplicas = !isScaledLater && (isStated || replicas !== valueAt(template, replicasPath));
  if (setsReplicas) addMove(replicasPath, 'replicas');
  let base = withValue(template, replicasPath, replicas);

  const containerImages: Fields[] = [];
  for (const { name, image, path, old } of changedImages(template, workload)) {
    addMove(path, 'containerImages', containerImages.length, 'targetImage');
    containerImages.push({ name, targetImage: image });
    base = withValue(base, old.path, image);
  }

  const patches = patchesBetween(base, workload).map(({ operation, steps, path, value }, index) => {
    const origin = path.at(-1) === 'tolerations' ? originOf([...path, 0]) : undefined;
    if (origin?.path[1] === 'topology' && operation !== 'remove') {
      moves.push({ from: origin.path.slice(0, -1), to: ['tweaks', 'patches', index, 'value'] });
    } else if (operation !== 'remove') {
      addMove(path, 'patches', index, 'value');
    }
    return withFields({ operation, path: formatPointer(steps) }, { value });
  });

  const tweaks = stated({
    replicas: setsReplicas ? replicas : undefined,
    containerImages,
    patches,
  });
  if (Object.keys(tweaks).length === 0) return [];
  return [{ value: { pools: [pair.after.name], tweaks }, moves, pair }];
}
