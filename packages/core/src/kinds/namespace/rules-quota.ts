import { inUnitOf } from '../../kubernetes/index.js';
import {
  type Finding,
  type Group,
  groupBy,
  joinWords,
  type Path,
  quote,
  quoteSome,
  startsWith,
  valueAt,
} from '../../model/index.js';
import { identify, namespaceOf } from '../shared/lookup.js';
import { replicasPath } from '../shared/render/keys.js';
import type { RenderPlan } from '../shared/render/render-plan.js';
import type { Origin } from '../shared/render/rendering.js';
import { type Context, relatedTo } from '../shared/rule.js';
import type { DistinctRender } from '../shared/workload-rules/distinct.js';
import { poolRenders, type QuotaTotal, quotaTotalsIn } from './quota-totals.js';
import { Meter, type Part, takenBy } from './usage.js';

/** What the pools of one distinct workload take of one key of a quota. */
interface Load {
  readonly render: DistinctRender;
  readonly parts: readonly Part[];
  readonly amount: bigint;
}

interface Blame extends Omit<Finding, 'path'> {
  readonly origin: Origin;
}

const surgePath = ['spec', 'strategy', 'rollingUpdate', 'maxSurge'];

/** A quota that is passed is one finding, on the set that takes most of it. */
export function checkQuotas(plan: RenderPlan, context: Context, source: Origin['source']): void {
  const { resource, target, template } = plan;
  const { scope, report } = context;
  const all = quotaTotalsIn(scope, namespaceOf(resource), target);
  if (all.length === 0) return;
  for (const totals of groupBy(all, ({ quota }) => [quota]).values()) {
    const passed = totals.filter(({ needed, hard, largest }) => largest && needed > hard);
    const tight = totals.filter(
      ({ needed, hard, largestSurge }) => largestSurge && needed + largestSurge.surge > hard,
    );
    const [first, ...others] = passed.length > 0 ? passed : tight;
    const share = passed.length > 0 ? first?.largest : first?.largestSurge;
    if (first === undefined || share?.set !== identify(resource)) continue;

    const loads = loadsOn(first, plan, context, passed.length > 0 ? 'copies' : 'surge');
    const blame = (passed.length > 0 ? excess : surge)([first, ...others], loads, plan);
    const { origin, ...finding } = blame;
    const related = relatedTo(first.quota.entry, 'The ResourceQuota.', ['spec', 'hard', first.key]);
    if (origin.source === source) report({ ...finding, path: origin.path, related });
    // An overrider that is only on the cluster gets no turn of its own.
    else if (source === 'resource' && !plan.overrider?.place) {
      report({ ...finding, path: template.path, related });
    }
  }
}

/** The heaviest first. */
function loadsOn(
  { quota, key }: QuotaTotal,
  plan: RenderPlan,
  { scope }: Context,
  count: 'copies' | 'surge',
): Load[] {
  const meter = new Meter(scope, namespaceOf(plan.resource), plan.target);
  return poolRenders(plan, scope)
    .map((render) => {
      const parts = meter.partsOf(render.build.workload);
      const amount = takenBy(parts, quota, key, count) * BigInt(render.group.pools.length);
      return { render, parts, amount };
    })
    .filter(({ amount }) => amount > 0n)
    .sort((left, right) => Number(right.amount - left.amount));
}

function excess(totals: Group<QuotaTotal>, loads: readonly Load[], plan: RenderPlan): Blame {
  const [first] = totals;
  const { quota, largest, needed } = first;
  const amounts = totals.map((total) => overrun(total, total.needed));
  const spell = spellingFor(first);
  const share = spell(largest?.amount ?? 0n);
  const part = largest?.amount === needed ? `all ${share}` : `${share} of the ${spell(needed)}`;
  const rank = largest?.amount === needed ? '' : ', and no set takes more';
  const isNoWorse = totals.every(({ present = -1n, needed: later }) => later <= present);
  const isCertain = totals.some((total) => total.isCertain);
  const advice = isCertain
    ? 'Raise the quota, or ask for less.'
    : 'If a tweak that selects by label takes care of this, give the NodePools as input.';
  return {
    rule: 'quota-exceeded',
    origin: originOfLoad(first, loads[0], plan),
    message: `The ResourceQuota ${quote(quota.entry.name)} is passed ${joinWords(amounts, 'and')}. This ${plan.resource.kind} takes ${part}${inPools(loads)}${rank}. ${advice}`,
    // What runs already keeps running, and an edit that adds nothing to it must be able to go out.
    severity: isNoWorse || !isCertain ? 'warning' : undefined,
  };
}

function surge(
  totals: Group<QuotaTotal>,
  loads: readonly Load[],
  { resource, template }: RenderPlan,
): Blame {
  const [{ quota }] = totals;
  const amounts = totals
    .filter(({ largestSurge }) => largestSurge?.set === identify(resource))
    .map((total) => overrun(total, total.needed + (total.largestSurge?.surge ?? 0n)));
  return {
    rule: 'quota-blocks-surge',
    origin: loads[0]?.render.build.originOf(surgePath) ?? {
      source: 'resource',
      path: template.path,
    },
    message: `The pods fit the ResourceQuota ${quote(quota.entry.name)}, but the extra pods of a rolling update${inPools(loads)} would pass it ${joinWords(amounts, 'and')}. The update would slow down or stall. Raise the quota, or set "maxSurge" to 0 and "maxUnavailable" to 1.`,
  };
}

function overrun(total: QuotaTotal, needed: bigint): string {
  const { key, hard } = total;
  const [over, sum, allowed] = [needed - hard, needed, hard].map(spellingFor(total));
  return `by ${over} of ${quote(key)} (${sum} needed, ${allowed} allowed)`;
}

/** A limit of 0 has no unit. */
function spellingFor({ key, hard, needed }: QuotaTotal): (nanos: bigint) => string {
  return inUnitOf(key, hard || needed);
}

function inPools(loads: readonly Load[]): string {
  const names = loads.flatMap(({ render }) => render.group.pools.map(({ name }) => name));
  return names.length === 0 ? '' : ` in ${names.length > 1 ? 'pools' : 'pool'} ${quoteSome(names)}`;
}

/** The tweak that sets the amount or the replicas, or else the field of the template. */
function originOfLoad(
  { quota, key }: QuotaTotal,
  load: Load | undefined,
  plan: RenderPlan,
): Origin {
  if (load === undefined) return { source: 'resource', path: ['metadata', 'name'] };
  const { build, group } = load.render;
  const [heaviest] = load.parts.toSorted((left, right) =>
    Number(takenBy([right], quota, key) - takenBy([left], quota, key)),
  );
  // The number of workloads is that of the pools.
  if (heaviest?.pathOf === undefined) return { source: 'resource', path: group.example.path };
  const isWritten = (path: Path | undefined): path is Path =>
    path !== undefined && valueAt(build.workload, path) !== undefined;
  const origins = [heaviest.pathOf(key), replicasPath]
    .filter(isWritten)
    .map((path) => build.originOf(path));
  const tweaked = origins.find(({ path }) => !startsWith(path, plan.template.path));
  return tweaked ?? origins[0] ?? build.originOf(replicasPath);
}
