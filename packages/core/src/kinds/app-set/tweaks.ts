import type { LabelSelector, YurtAppSetV1beta1 } from '@yurt-toolkit/schemas';
import { indexBySelector } from '../../kubernetes/index.js';
import { groupBy, type Path } from '../../model/index.js';
import { tweaksPath } from '../shared/render/keys.js';
import { skippingOverwritten } from '../shared/render/overwritten.js';
import type { Pool } from '../shared/render/pools.js';
import { patchStep, type PatchStep, type Step, type Subject } from '../shared/render/steps.js';

/** Steps for the pools that are named or selected. */
export interface Tweak {
  /** Its place among the tweaks, which is the order in which they apply. */
  readonly index: number;
  readonly path: Path;
  readonly pools: readonly string[];
  readonly selector?: LabelSelector | undefined;
  /** Replicas and images, which come before the patches of every tweak. */
  readonly basics: readonly Step[];
  readonly patches: readonly PatchStep[];
}

export function readTweaks(set: YurtAppSetV1beta1, subject: Subject): Tweak[] {
  const source = 'resource';
  return (set.spec?.workload.workloadTweaks ?? []).map((written, index) => {
    const { replicas, containerImages = [], patches = [] } = written.tweaks;
    const path = [...tweaksPath, index];
    const at = (...steps: Path): Path => [...path, 'tweaks', ...steps];
    const basics: Step[] = containerImages.map(({ name, targetImage }, place) => ({
      action: 'image',
      source,
      path: at('containerImages', place, 'targetImage'),
      image: targetImage,
      container: name,
      containerPath: at('containerImages', place, 'name'),
    }));
    if (replicas !== undefined) {
      basics.push({ action: 'replicas', source, path: at('replicas'), replicas });
    }
    return {
      index,
      path,
      pools: written.pools ?? [],
      selector: written.nodepoolSelector,
      basics,
      patches: skippingOverwritten(
        patches.map((patch, place) =>
          patchStep(patch, { source, path: at('patches', place) }, subject),
        ),
      ),
    };
  });
}

/** Finds each pool's tweaks without going through all tweaks again. */
export function tweakFinder(tweaks: readonly Tweak[]): (pool: Pool) => readonly Tweak[] {
  const byName = groupBy(tweaks, ({ pools }) => pools);
  const selecting = tweaks.filter(({ selector }) => selector !== undefined);
  const named = ({ name }: Pool): readonly Tweak[] => byName.get(name) ?? [];
  if (selecting.length === 0) return named;
  const byLabels = indexBySelector(selecting, ({ selector = {} }) => selector);
  return (pool) => inOrder([...named(pool), ...byLabels(pool.labels)]);
}

/** Each once, in the order in which they apply. */
export function inOrder(tweaks: readonly Tweak[]): Tweak[] {
  return [...new Set(tweaks)].sort((a, b) => a.index - b.index);
}

export function stepsOfTweaks(tweaks: readonly Tweak[]): Step[] {
  const steps: Step[] = [];
  for (const { basics } of tweaks) for (const step of basics) steps.push(step);
  for (const { patches } of tweaks) for (const step of patches) steps.push(step);
  return steps;
}
