import { Definitions, type FileSummary, scopeAmong } from '@yurt-toolkit/core/engine';
import type { EdgexSources, Scope } from '@yurt-toolkit/core/kinds';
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
  readonly edgex?: EdgexSources | undefined;
}

/** Checking a build needs only its scope, so the rest is worked out when it is asked for. */
export function viewFrom(environment: Environment, edgex?: EdgexSources): EnvironmentView {
  const { summaries, beyond, outcome } = environment;
  const scope = scopeIn(environment, { edgex });
  let pools: Map<string, VisiblePool> | undefined;
  let generousScope: Scope | undefined;
  let definitions: Definitions | undefined;
  const isInSight = ([name, { serves }]: [string, VisiblePool]): boolean =>
    !outcome || serves || beyond(name) !== undefined;
  return {
    scope,
    summaries,
    edgex,
    get pools() {
      return (pools ??= new Map([...environment.visiblePools()].filter(isInSight)));
    },
    get generousScope() {
      if (generousScope) return generousScope;
      const likely = mostLikely(this.pools);
      const isComplete = likely.length === scope.all('NodePool').length;
      const supplied = likely.flatMap((pool) => pool.definitions);
      generousScope = isComplete ? scope : scopeIn({ ...environment, supplied }, { edgex });
      return generousScope;
    },
    get definitions() {
      if (definitions) return definitions;
      definitions = new Definitions();
      for (const object of summaries.flatMap((one) => one.objects())) definitions.record(object);
      return definitions;
    },
  };
}

/** A document with no place on disk is judged alone, but suggestions and previews need pools. */
export function withPools(
  view: EnvironmentView,
  pools: ReadonlyMap<string, VisiblePool>,
): EnvironmentView {
  const lent = new Map([...pools].map(([name, pool]) => [name, { ...pool, serves: false }]));
  const likely = mostLikely(pools).flatMap((pool) => pool.definitions);
  const generousScope = scopeAmong(view.summaries, likely, { edgex: view.edgex });
  return { ...view, generousScope, pools: lent };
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
    { edgex: only?.edgex },
  );
  return { scope, generousScope: scope, pools, summaries, definitions: new Definitions() };
}

/** The pools that serve or, if none does, all that can be seen. */
function mostLikely(pools: ReadonlyMap<string, VisiblePool>): VisiblePool[] {
  const serving = [...pools.values()].filter(({ serves }) => serves);
  return serving.length > 0 ? serving : [...pools.values()];
}
