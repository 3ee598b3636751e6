import {
  countStandings,
  describeTally,
  groupPools,
  imagesIn,
  isWell,
  notesOn,
  ownReason,
  podCounts,
  type PoolGroup,
  type PoolHealth,
  type ResourceHealth,
  type Standing,
  standingOf,
  standingOfPool,
  versionsIn,
} from '@yurt-toolkit/cluster/status';
import { byName, count, cutShort, joinWords, titleOf } from '@yurt-toolkit/core/model';
import { type Colours, formatTree, sanitize, wrapNames } from '../terminal/index.js';

const tints = { ready: 'green', progressing: 'yellow', stuck: 'red', offline: 'blue' } as const;

/** Past this many, alike pools share a branch. */
export const mostSinglePools = 20;

export interface Layout {
  readonly colours: Colours;
  /** Gives each pool a branch of its own, with its images. */
  readonly isWide?: boolean;
  /** Leaves out the pools that are well. */
  readonly onlyProblems?: boolean;
  /** Groups alike pools, however few there are. */
  readonly isGrouped?: boolean;
}

/** A row of cells, of which the second is a standing, and the lines under it. */
interface Branch {
  readonly standing: Standing;
  readonly cells: readonly string[];
  readonly notes: readonly string[];
}

/** A resource as a tree, with a branch for each pool or group and each reason under its subject. */
export function formatHealth(resource: ResourceHealth, layout: Layout): string {
  const { colours, isWide, onlyProblems } = layout;
  const { revision, pools } = resource;
  const standing = standingOf(resource);
  const isPartly = standing === 'offline' && pools.some(({ offline }) => !offline);
  const heading = [
    colours.bold(sanitize(titleOf(resource))),
    colours[tints[standing]](isPartly ? 'partly offline' : standing),
    describeTally(resource),
    ...(revision ? [colours.dim(`revision ${sanitize(revision)}`)] : []),
  ];
  const shown = onlyProblems ? pools.filter((pool) => !isWell(pool)) : pools;
  const isGrouped = layout.isGrouped ?? (!isWide && shown.length > mostSinglePools);
  const branches = isGrouped
    ? groupPools(shown).map(groupBranch)
    : shown.map((pool) => poolBranch(pool, isWide === true));
  const reason = resource.offline ? 'None of its nodes is ready.' : ownReason(resource);
  const own = reason ? [`${shown.length > 0 ? '│' : ' '}  ${sanitize(reason)}`] : [];
  return `${[heading.join('  '), ...own, ...treeOf(branches, colours)].join('\n')}\n`;
}

/** Many NodePools as the branches of one tree. */
export function formatNodePools(nodePools: readonly ResourceHealth[], layout: Layout): string {
  const pools = nodePools.map(({ name, state, reason, offline }) => ({
    name,
    state,
    reason,
    offline,
  }));
  pools.sort(byName);
  const { ready, offline } = countStandings(pools);
  const tally = `${ready}/${pools.length} ready${offline > 0 ? `, ${offline} offline` : ''}`;
  const shown = layout.onlyProblems ? pools.filter((pool) => !isWell(pool)) : pools;
  const tree = treeOf(groupPools(shown).map(groupBranch), layout.colours);
  return `${[`${layout.colours.bold('NodePools')}  ${tally}`, ...tree].join('\n')}\n`;
}

function poolBranch(pool: PoolHealth, isWide: boolean): Branch {
  const { name, workload, behind } = pool;
  const standing = standingOfPool(pool);
  const revisions = behind
    ? versionsIn(pool).map(({ revision }) => revision)
    : [workload?.revision];
  const details = workload
    ? [`${workload.kind} ${workload.name}`, ...podCounts(workload), [...new Set(revisions)].join()]
    : [];
  const cells = [name, standing, ...details, ...(isWide ? [imagesIn(pool)] : [])];
  return { standing, cells, notes: notesOn(pool) };
}

function groupBranch(group: PoolGroup): Branch {
  const [first] = group;
  const standing = standingOfPool(first);
  const names = group.map(({ name }) => name);
  const example = group.some(({ reason }) => reason !== first.reason) ? first.name : undefined;
  const isSingle = group.length === 1;
  const members = isWell(first) ? [joinWords(cutShort(names), 'and')] : wrapNames(names);
  return {
    standing,
    cells: [isSingle ? first.name : count(group.length, 'pool'), standing, imagesIn(first)],
    notes: [...(isSingle ? [] : members), ...notesOn(first, example)],
  };
}

function treeOf(branches: readonly Branch[], colours: Colours): string[] {
  return formatTree(
    branches.map((branch) => ({ ...branch, tint: colours[tints[branch.standing]] })),
  );
}
