import type { Target, YurtAppSetV1beta1 } from '@yurt-toolkit/schemas';
import type { Scope, Workload } from '../../kinds/index.js';
import { podLabelsPath } from '../../kinds/shared/render/keys.js';
import { filledFor, substitute } from '../../kinds/shared/render/placeholders.js';
import { buildFor } from '../../kinds/shared/render/render-plan.js';
import { compareWith } from '../../migrate/sets/quirks.js';
import { authored, runBy, storedWorkload } from '../../migrate/sets/workloads.js';
import { formatPath, groupBy, quote, quoteSome, startsWith } from '../../model/index.js';

const advice = 'Make the workloads agree there, or make a set of its own for that pool.';

export interface Proof {
  /** How a pool's workload would differ from its original, if any would. */
  readonly failure?: string | undefined;
  /** The differences that change nothing that a pod does. */
  readonly caveats: readonly string[];
}

/** Builds each pool's workload as the target does, and compares what a server would store. */
export function prove(
  set: YurtAppSetV1beta1,
  originals: ReadonlyMap<string, Workload>,
  scope: Scope,
  target: Target,
): Proof {
  const pools = [...originals.keys()];
  const resource = { ...set, spec: set.spec && { ...set.spec, pools } } as YurtAppSetV1beta1;
  const plan = runBy(target, { resource, scope });
  const caveats: { pool: string; words: string }[] = [];
  for (const pool of plan.pools) {
    const original = originals.get(pool.name);
    if (original === undefined) continue;

    const failed = (words: string): Proof => ({
      failure: originals.size > 1 ? `in the pool ${quote(pool.name)}, ${words} ${advice}` : words,
      caveats: [],
    });
    const build = buildFor(plan, pool);
    if (build.failure) return failed(`a patch would fail: ${build.failure.finding.message}`);
    // Its author may have written placeholders into it.
    const wanted = comparable(substitute(original, (text) => filledFor(pool, text)) as Workload);
    const made = comparable(authored(build.workload, pool.name));
    const { reordered, changes } = compareWith(wanted, made, plan.shape);
    for (const path of reordered) {
      const words = `the items of ${formatPath(path)} come in another order, with the template's own first: OpenYurt mixes up the fields of items that a patch moves.`;
      caveats.push({ pool: pool.name, words });
    }
    for (const { path, was } of changes) {
      const isGained = startsWith(path, podLabelsPath) && was === undefined;
      if (!isGained || original.kind !== 'StatefulSet') {
        return failed(`${formatPath(path)} would differ.`);
      }
      const words = `the pods gain the label ${formatPath(path.slice(podLabelsPath.length))}, because a set copies a StatefulSet's labels to its pods.`;
      caveats.push({ pool: pool.name, words });
    }
  }
  return {
    caveats: [...groupBy(caveats, ({ words }) => [words])].map(
      ([words, where]) => `In ${quoteSome(where.map(({ pool }) => pool))}, ${words}`,
    ),
  };
}

function comparable(workload: Workload): unknown {
  const { labels, annotations } = workload.metadata ?? {};
  const { spec } = storedWorkload(workload) as Workload;
  return { metadata: { labels: labels ?? {}, annotations: annotations ?? {} }, spec };
}
