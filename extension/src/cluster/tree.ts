// The rows of the cluster view: sets, their stages, and their pools.
import type { PoolReport, StageReport } from '@yurt-toolkit/cluster/rollout';
import {
  describeTally,
  groupPools,
  imagesIn,
  isWell,
  notesOn,
  podCounts,
  type PoolGroup,
  type PoolHealth,
  type Standing,
  standingOf,
  standingOfPool,
} from '@yurt-toolkit/cluster/status';
import type { PoolState } from '@yurt-toolkit/core/live';
import { count, groupBy, quote, quoteSome } from '@yurt-toolkit/core/model';
import { isWorkloadKind } from '@yurt-toolkit/schemas';
import type { Content, Icon, Item } from './item.js';
import type { Overview, ResourceOverview } from './overview.js';

/** Past this many, alike pools share a row. */
const mostSinglePools = 6;
/** Past this many, only the resources that need a look start open. */
const mostOpenResources = 3;

const [green, yellow, red] = ['testing.iconPassed', 'editorWarning.foreground', 'errorForeground'];
const waiting: Icon = ['circle-large-outline'];
const held: Icon = ['debug-pause', yellow];
const failure: Icon = ['error', red];

const icons: Readonly<Record<Standing, Icon>> = {
  ready: ['pass', green],
  progressing: ['sync', 'charts.blue'],
  stuck: failure,
  offline: ['debug-disconnect', 'descriptionForeground'],
};

const stageLooks: Readonly<Record<StageReport['state'], readonly [words: string, icon: Icon]>> = {
  pending: ['pending', waiting],
  'awaiting-approval': ['waits for approval', held],
  updating: ['updating', icons.progressing],
  'awaiting-pools': ['waits for offline pools', held],
  unproven: ['unproven', held],
  soaking: ['soaking', ['watch', 'charts.blue']],
  failed: ['failed', failure],
  halted: ['halted', ['stop-circle', yellow]],
  paused: ['paused', held],
  passed: ['passed', icons.ready],
};

/** What the rows of one resource have in common. */
type Owner = Required<Pick<Item, 'subject'>> & {
  readonly reports: ReadonlyMap<string, PoolReport>;
};

export function contentOf({ resources, onlyNamespace }: Omit<Overview, 'evidence'>): Content {
  const items = resources.map((one) => resourceItem(one, resources.length <= mostOpenResources));
  const notes = [
    onlyNamespace && `You may not read all namespaces, so only ${quote(onlyNamespace)} is shown.`,
    items.length === 0 && 'Nothing runs in pools yet. Apply a set with "kubectl yurt apply".',
  ];
  return { items, message: notes.filter(Boolean).join(' ') || undefined };
}

/** A sentence is often wider than the view, so it is its own tooltip too. */
function noteItem(text: string): Item {
  return { key: text, label: text, tooltip: text, icon: ['info'] };
}

function resourceItem(
  { health, report, remark, actions }: ResourceOverview,
  isAmongFew: boolean,
): Item {
  const { kind, namespace, name, revision } = health;
  const stages = report?.phase === 'no-plan' ? [] : (report?.stages ?? []);
  const reports = new Map(stages.flatMap(({ pools }) => pools).map((one) => [one.name, one]));
  const owner = { subject: { kind, namespace, name }, reports };
  const byName = groupBy(health.pools, (pool) => [pool.name]);
  const standing = standingOf(health);
  const phase =
    report?.phase === 'paused' || report?.phase === 'aborted' ? report.phase : undefined;
  const title = `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
  return {
    key: title,
    label: name,
    description: joined(namespace, phase, describeTally(health)),
    tooltip: lines(
      title,
      joined(standing, describeTally(health), revision),
      remark ?? report?.message,
    ),
    icon: phase === 'paused' && standing !== 'stuck' ? held : icons[standing],
    isOpen: isAmongFew || standing !== 'ready',
    subject: owner.subject,
    actions: ['source', 'compare', ...actions],
    children: [
      ...(remark ? [noteItem(remark)] : []),
      ...stages.map((stage) => {
        const pools = stage.pools.flatMap((pool) => byName.get(pool.name) ?? []);
        return stageItem(stage, pools, owner, actions.includes('approve'));
      }),
      ...poolItems(
        health.pools.filter((pool) => !reports.has(pool.name)),
        owner,
      ),
    ],
  };
}

function stageItem(
  { name, state, counts }: StageReport,
  pools: readonly PoolHealth[],
  owner: Owner,
  canApprove: boolean,
): Item {
  const [words, icon] = stageLooks[state];
  const tally = Object.entries(counts).flatMap(([what, amount]) =>
    amount > 0 ? `${amount} ${what}` : [],
  );
  const description = joined(words, tally.join(', ') || 'no pool');
  return {
    key: `stage ${name}`,
    label: name,
    description,
    tooltip: `Stage ${name}\n${description}`,
    icon,
    isOpen: true,
    subject: owner.subject,
    actions: canApprove && icon === held ? ['approve'] : [],
    children: poolItems(pools, owner),
  };
}

function poolItems(pools: readonly PoolHealth[], owner: Owner): Item[] {
  if (pools.length <= mostSinglePools) return pools.map((pool) => poolItem(pool, owner, true));
  return groupPools(pools)
    .flatMap((group) => [
      ...groupBy(group, ({ name }) => [owner.reports.get(name)?.state]).values(),
    ])
    .map((group) => (group.length > 1 ? groupItem(group, owner) : poolItem(group[0], owner, true)));
}

function groupItem(group: PoolGroup, owner: Owner): Item {
  const [first] = group;
  const { word, icon } = lookOf(first, owner.reports.get(first.name)?.state);
  const description = joined(word, shortImages(first));
  const names = quoteSome(group.map(({ name }) => name));
  return {
    key: description,
    label: count(group.length, 'pool'),
    description,
    tooltip: lines(names, imagesIn(first), ...notesOn(first, first.name)),
    icon,
    children: group.map((pool) => poolItem(pool, owner, false)),
  };
}

function poolItem(pool: PoolHealth, { subject, reports }: Owner, isAlone: boolean): Item {
  const { name, workload } = pool;
  const report = reports.get(name);
  const { word, icon } = lookOf(pool, report?.state);
  const notes = notesOn(report?.state === 'failed' ? { ...pool, reason: report.reason } : pool);
  const [pods] = workload ? podCounts(workload) : [];
  const facts = workload
    ? [`${workload.kind} ${workload.name}`, joined(pods, workload.revision)]
    : [];
  const hasTrouble = !isWell(pool) && (icon !== waiting || pool.drift !== undefined);
  return {
    key: `pool ${name}`,
    label: name,
    description: joined(word !== 'ready' && word, pods, shortImages(pool)),
    tooltip: lines(`Pool ${name}`, ...facts, imagesIn(pool), ...notes),
    icon,
    isOpen: isAlone && icon === failure,
    subject,
    pool: name,
    actions: ['source', 'logs', ...(isWorkloadKind(subject.kind) ? ['compare'] : [])],
    children: hasTrouble ? notes.map(noteItem) : [],
  };
}

/** A pool that waits for its stage is ready, but with its old pods. */
function lookOf(pool: PoolHealth, state: PoolState | undefined): { word: string; icon: Icon } {
  const standing = standingOfPool(pool);
  if (standing === 'offline') return { word: standing, icon: icons.offline };
  if (state === 'failed') return { word: pool.cause ?? state, icon: failure };
  if (standing !== 'ready') return { word: pool.cause ?? standing, icon: icons[standing] };
  if (pool.drift) return { word: 'edited by hand', icon: ['warning', yellow] };
  if (state === 'waiting') return { word: state, icon: waiting };
  return pool.behind
    ? { word: 'behind', icon: ['warning', yellow] }
    : { word: standing, icon: icons.ready };
}

/** Without their registries, for which a side bar has no room. */
function shortImages(pool: PoolHealth): string {
  return imagesIn(pool)
    .replaceAll(/[^,]*\//g, '')
    .replaceAll(',', ', ');
}

function joined(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

function lines(...parts: readonly (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
