import { groupOf } from '@yurt-toolkit/cluster';
import type { PoolHealth, ResourceHealth, State } from '@yurt-toolkit/cluster/status';
import { type Colours, sanitize } from '../terminal/index.js';

const tints = { ready: 'green', progressing: 'yellow', stuck: 'red' } as const;

export function resourceName({ apiVersion, kind, name }: ResourceHealth): string {
  return `${kind.toLowerCase()}.${groupOf(apiVersion)}/${name}`;
}

export function titleOf({ kind, namespace, name }: ResourceHealth): string {
  return `${kind} ${namespace === undefined ? '' : `${namespace}/`}${name}`;
}

/** One line on how far a pool has come. */
export function poolProgress({ workload, reason, state }: PoolHealth): string {
  const counts = workload && `${podCounts(workload).join(', ')}.`;
  return [counts, reason].filter(Boolean).join(' ') || `It is ${state}.`;
}

function podCounts(workload: NonNullable<PoolHealth['workload']>): string[] {
  const { readyReplicas, updatedReplicas, replicas } = workload;
  return [`${readyReplicas}/${replicas} ready`, `${updatedReplicas} updated`];
}

/** A resource as a tree, with a branch for each pool and each reason under its subject. */
export function formatHealth(resource: ResourceHealth, colours: Colours): string {
  const { state, tally, revision, pools } = resource;
  const tint = (shown: State, text: string): string => colours[tints[shown]](text);
  const heading = [
    colours.bold(sanitize(titleOf(resource))),
    tint(state, state),
    `${tally.ready}/${tally.total} ${tally.unit} ready`,
    ...(revision ? [colours.dim(`revision ${sanitize(revision)}`)] : []),
  ];
  const lines = [heading.join('  ')];
  if (resource.reason) lines.push(`${pools.length > 0 ? '│' : ' '}  ${sanitize(resource.reason)}`);

  const rows = aligned(pools.map(poolCells));
  for (const [index, pool] of pools.entries()) {
    const [branch, trunk] = index === pools.length - 1 ? ['└─', '  '] : ['├─', '│ '];
    const [poolName = '', poolState = '', ...rest] = rows[index] ?? [];
    lines.push(
      `${branch} ${[poolName, tint(pool.state, poolState), ...rest].join('  ')}`.trimEnd(),
    );
    if (pool.reason) lines.push(`${trunk}    ${sanitize(pool.reason)}`);
  }
  return `${lines.join('\n')}\n`;
}

function poolCells({ name, state, workload }: PoolHealth): string[] {
  if (workload === undefined) return [sanitize(name), state];
  const cells = [name, state, `${workload.kind} ${workload.name}`, ...podCounts(workload)];
  return [...cells, workload.revision ?? ''].map(sanitize);
}

function aligned(rows: readonly string[][]): string[][] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  }
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
}
