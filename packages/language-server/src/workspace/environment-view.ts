import { Definitions, type FileSummary, scopeAmong } from '@yurt-toolkit/core/engine';
import type { Scope } from '@yurt-toolkit/core/kinds';
import { type Environment, scopeIn, type VisiblePool } from '@yurt-toolkit/workspace';

/** What the rules and the features see from inside an environment. */
export interface EnvironmentView {
  /** What the rules judge by. */
  readonly scope: Scope;
  /** For previews and suggestions: the same, but it lists pools even where it is unsure of them. */
  readonly generousScope: Scope;
  readonly pools: ReadonlyMap<string, VisiblePool>;
  /** Its files, or its build. */
  readonly summaries: readonly FileSummary[];
  /** Where it first defines each object. */
  readonly definitions: Definitions;
}

export function viewFrom(environment: Environment): EnvironmentView {
  const { summaries, beyond, outcome } = environment;
  const scope = scopeIn(environment);
  const pools = environment.visiblePools();
  if (outcome) {
    for (const [name, { serves }] of pools) if (!serves && !beyond(name)) pools.delete(name);
  }
  const likely = mostLikely(pools);
  const isComplete = likely.length === scope.all('NodePool').length;
  const supplied = likely.flatMap(({ definitions }) => definitions);
  const generousScope = isComplete ? scope : scopeIn({ ...environment, supplied });

  const definitions = new Definitions();
  for (const summary of summaries)
    for (const object of summary.objects()) definitions.record(object);
  return { scope, generousScope, pools, summaries, definitions };
}

/** A base runs in each of its overlays, so it can name the pools of any. */
export function combined(views: readonly EnvironmentView[]): EnvironmentView {
  const [only] = views;
  if (only && views.length === 1) return only;
  const pools = new Map<string, VisiblePool>();
  for (const [name, pool] of views.flatMap((view) => [...view.pools])) {
    const known = pools.get(name);
    if (known?.serves === pool.serves) {
      const definitions = [...new Set([...known.definitions, ...pool.definitions])];
      pools.set(name, { ...known, definitions });
    } else if (!known?.serves) {
      pools.set(name, pool);
    }
  }
  const summaries = [...new Set(views.flatMap((view) => view.summaries))];
  const scope = scopeAmong(
    summaries,
    mostLikely(pools).flatMap(({ definitions }) => definitions),
  );
  return { scope, generousScope: scope, pools, summaries, definitions: new Definitions() };
}

/** The pools that serve or, if none does, all that can be seen. */
function mostLikely(pools: ReadonlyMap<string, VisiblePool>): VisiblePool[] {
  const serving = [...pools.values()].filter(({ serves }) => serves);
  return serving.length > 0 ? serving : [...pools.values()];
}
