import type { Resource } from '@yurt-toolkit/schemas';
import type { Origin, WorkloadResource } from '../../kinds/index.js';
import { podLabelsPath } from '../../kinds/shared/render/base-workload.js';
import type { Build } from '../../kinds/shared/render/build.js';
import type { RenderPlan } from '../../kinds/shared/render/render-plan.js';
import { isTopologySet } from '../../kinds/shared/render/resource.js';
import { nameOf } from '../../kinds/shared/wording.js';
import { count, formatPath, type Path, quoteSome, startsWith, valueAt } from '../../model/index.js';
import { isRefusal, type Job, refusal, type Remark, type Verdict, warning } from '../draft.js';
import { differingPaths } from '../values.js';
import { effectsOf } from './effects.js';
import type { PoolPair } from './pool-pairs.js';
import { inOrderOf } from './quirks.js';
import { asStored, authored, buildFor, isConfined, runBy } from './workloads.js';

/** A way in which a pool's workload differs. `words` follow "In POOLS, ". */
interface Difference {
  readonly origin: Origin;
  readonly words: string;
  readonly isHarmless?: boolean;
}

const longestValue = 60;

/** Renders each pool before and after, and reports every difference once, naming its pools. */
export function prove(
  job: Job<WorkloadResource>,
  pairs: readonly PoolPair[],
  result: Resource,
): Verdict {
  const before = runBy(job.from, job);
  const after = runBy(job.to, { resource: result as WorkloadResource, scope: job.scope });
  const found = new Map<string, { difference: Difference; pairs: PoolPair[] }>();
  for (const pair of pairs) {
    for (const difference of differencesAt(pair, before, after)) {
      const key = JSON.stringify(difference);
      const group = found.get(key) ?? { difference, pairs: [] };
      if (group.pairs.at(-1) !== pair) group.pairs.push(pair);
      found.set(key, group);
    }
  }
  const remarks = [...found.values()].map(({ difference, pairs: where }): Remark => {
    const { origin, words, isHarmless } = difference;
    return (isHarmless ? warning : refusal)(origin, `In ${namesOf(where)}, ${words}`);
  });
  if (remarks.some(isRefusal)) return { remarks, notes: [] };

  const differing = new Set([...found.values()].flatMap((group) => group.pairs));
  const same = pairs.filter((pair) => !differing.has(pair));
  const note = `Rendered before and after, the workload is the same in ${namesOf(same)}, but for the controller's labels and the form of the pool constraint.`;
  const effects = effectsOf(job, result);
  return {
    remarks: [...remarks, ...effects.remarks],
    notes: [...(same.length > 0 ? [note] : []), ...effects.notes],
    effect: effects.effect,
  };
}

function namesOf(pairs: readonly PoolPair[]): string {
  const names = pairs.filter(({ isStandIn }) => !isStandIn).map(({ before }) => before.name);
  if (names.length === 0) return 'any pool that the input does not name';
  const named = `${names.length > 5 ? `${count(names.length, 'pool')}, ` : ''}${quoteSome(names)}`;
  return names.length < pairs.length ? `${named} and any other pool` : named;
}

function differencesAt(pair: PoolPair, before: RenderPlan, after: RenderPlan): Difference[] {
  const [old, next] = [buildFor(before, pair.before), buildFor(after, pair.after)];
  const ofPool: Origin = { source: 'resource', path: pair.before.path };
  if (old.failure !== undefined) {
    const { step, finding } = old.failure;
    const words = `${nameOf(before.target)} cannot make the workload. ${finding.message}`;
    return [{ origin: { source: step.source, path: finding.path }, words }];
  }
  if (next.failure !== undefined) {
    return [{ origin: ofPool, words: `the tweaks would fail. ${next.failure.finding.message}` }];
  }
  const nodePool = pair.after.name;
  if (isConfined(old.workload, nodePool) !== isConfined(next.workload, nodePool)) {
    const words =
      'a patch changes what keeps the pods in their NodePool, which v1beta1 does with a node selector of its own. Take that out of the patch.';
    return [{ origin: ofPool, words }];
  }

  const originOf = (path: Path): Origin => blame(old, path) ?? ofPool;
  const differences: Difference[] = [];
  const ran = asStored(authored(old.workload, nodePool));
  const runs = inOrderOf(
    ran,
    asStored(authored(next.workload, nodePool)),
    after.shape,
    ({ path }) => {
      const words = `the items of ${formatPath(path)} come in another order, with the template's own first: OpenYurt mixes up the fields of items that a JSON patch moves.`;
      differences.push({ origin: originOf([...path, 0]), words, isHarmless: true });
      return true;
    },
  );
  for (const path of differingPaths(ran, runs)) {
    const [was, is] = [valueAt(ran, path), valueAt(runs, path)];
    if (
      was === undefined &&
      startsWith(path, podLabelsPath) &&
      after.template.kind === 'StatefulSet'
    ) {
      const label = path.slice(podLabelsPath.length);
      const words = `the pods gain the label ${formatPath(label)}: v1beta1 copies a StatefulSet's labels to its pods. Check that no Service or policy selects by it.`;
      differences.push({
        origin: originOf(['metadata', 'labels', ...label]),
        words,
        isHarmless: true,
      });
    } else if (
      was === undefined &&
      startsWith(path, ['metadata', 'labels']) &&
      isTopologySet(after.resource)
    ) {
      const words = `the workload gains the labels of its selector, by which v1alpha1 finds it. Check that nothing else selects workloads by them.`;
      differences.push({
        origin: originOf(['spec', 'selector']),
        words,
        isHarmless: true,
      });
    } else {
      const words = `${formatPath(path)} is ${shown(was)} and would be ${shown(is)}: migrate finds no form of this that ${nameOf(after.target)} runs alike. Take it out, migrate, and add it back by hand.`;
      differences.push({ origin: originOf(path), words });
    }
  }
  return differences;
}

function blame(build: Build, path: Path): Origin | undefined {
  const origin = build.originOf(path);
  return origin.source === 'controller' ? undefined : origin;
}

function shown(value: unknown): string {
  const text = value === undefined ? 'absent' : JSON.stringify(value);
  return text.length > longestValue ? `${text.slice(0, longestValue)}…` : text;
}
