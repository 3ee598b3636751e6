// What the rules and the features see from inside an environment.
import { Definitions } from '@yurt-toolkit/core/engine';
import { createScope, type Scope, type ScopeEntry } from '@yurt-toolkit/core/kinds';
import {
  type Environment as Group,
  type PoolEntry,
  subjectsAmong,
  type VisiblePool,
} from '@yurt-toolkit/workspace';
import { type Contents, Division, type KeyedMember, summariesOfOverlay } from './division.js';
import type { OverlayView } from './overlays/overlay-view.js';
import type { FileSummary } from './summary.js';

export interface Environment {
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

/** The environments of one state of the workspace, each worked out when it is first asked for. */
export class Environments {
  readonly division: Division;
  private readonly known = new Map<Group<KeyedMember>, Environment>();

  constructor(
    private readonly contents: Contents,
    previous?: Division,
  ) {
    this.division = Division.of(contents, previous);
  }

  /** A file that is no member, such as an ignored one, sees what it would see as one. */
  ofFile(file: string): Environment {
    const { contents } = this;
    const group = this.division.groupOf(file);
    if (group === undefined) {
      const plain = new Set([...contents.plain, file]);
      return new Environments({ ...contents, plain }).ofFile(file);
    }
    return this.of(group, () =>
      group.members.flatMap(({ key }) => contents.summaries.get(key) ?? []),
    );
  }

  ofOverlay(view: OverlayView): Environment {
    const group = this.division.groupOf(view.key);
    if (group === undefined) return this.ofFile(view.outcome.overlay.node.file);
    return this.of(group, () => summariesOfOverlay(view, this.contents));
  }

  /** A base runs in each of its overlays, so it can name the pools of any. */
  ofOverlays(views: readonly OverlayView[]): Environment {
    const all = views.map((view) => this.ofOverlay(view));
    const [only] = all;
    if (only && all.length === 1) return only;
    const pools = poolsOfAll(all);
    const summaries = [...new Set(all.flatMap((environment) => environment.summaries))];
    const scope = createScope([...definitionsOf(mostLikely(pools)), ...entriesIn(summaries)]);
    return { scope, generousScope: scope, pools, summaries, definitions: new Definitions() };
  }

  private of(group: Group<KeyedMember>, summaries: () => readonly FileSummary[]): Environment {
    const environment = this.known.get(group) ?? this.create(group, summaries());
    this.known.set(group, environment);
    return environment;
  }

  private create(group: Group<KeyedMember>, summaries: readonly FileSummary[]): Environment {
    const { beyond, members } = group;
    const own = entriesIn(summaries);
    const frameworks = summaries.flatMap((summary) => summary.frameworks);
    const options = { beyond, edgex: frameworks.length > 0 ? { frameworks } : undefined };
    // Nothing may count as missing or unmatched among pools that kustomize may yet change.
    const isSure = !group.supplied.some((pool) => this.division.isUnbuilt(pool));
    const scope = createScope([...(isSure ? group.supplied : []), ...own], options);

    const pools = group.visiblePools();
    if (members[0]?.isBuild) {
      for (const [name, { serves }] of pools) if (!serves && !beyond(name)) pools.delete(name);
    }
    const likely = mostLikely(pools);
    const isComplete = likely.length === scope.all('NodePool').length;
    const generousScope = isComplete
      ? scope
      : createScope([...definitionsOf(likely), ...own], options);

    const definitions = new Definitions();
    for (const { objects } of summaries) for (const object of objects) definitions.record(object);
    return { scope, generousScope, pools, summaries, definitions };
  }
}

/** The pools that serve or, if none does, all that can be seen. */
function mostLikely(pools: ReadonlyMap<string, VisiblePool>): VisiblePool[] {
  const serving = [...pools.values()].filter(({ serves }) => serves);
  return serving.length > 0 ? serving : [...pools.values()];
}

function definitionsOf(pools: readonly VisiblePool[]): PoolEntry[] {
  return pools.flatMap(({ definitions }) => definitions);
}

function poolsOfAll(environments: readonly Environment[]): Map<string, VisiblePool> {
  const all = new Map<string, VisiblePool>();
  for (const [name, pool] of environments.flatMap(({ pools }) => [...pools])) {
    const known = all.get(name);
    if (known?.serves === pool.serves) {
      const definitions = [...new Set([...known.definitions, ...pool.definitions])];
      all.set(name, { ...known, definitions });
    } else if (!known?.serves) {
      all.set(name, pool);
    }
  }
  return all;
}

/** As in `validate`, a workload is in scope only if an overrider names it. */
function entriesIn(summaries: readonly FileSummary[]): ScopeEntry[] {
  const entries = summaries.flatMap((summary) => summary.entries);
  const names = new Set(subjectsAmong(entries));
  if (names.size === 0) return entries;
  const isNamed = ({ resource }: Partial<ScopeEntry>): boolean =>
    names.has(resource?.metadata.name ?? '');
  const subjects = summaries
    .filter(({ objects }) => objects.some(isNamed))
    .flatMap((summary) => summary.workloads().filter(isNamed));
  return [...entries, ...subjects];
}
