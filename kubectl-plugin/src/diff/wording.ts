import { type PoolChange, poolChanges, type ResourceDiff } from '@yurt-toolkit/core/diff';
import { count, type Diagnostic } from '@yurt-toolkit/core/model';
import { reportedPath } from '../reporters/reporter.js';
import { changesPools, type Comparison } from './comparison.js';

const verbs: Readonly<Record<PoolChange, readonly [one: string, many: string]>> = {
  create: ['is created', 'are created'],
  delete: ['is removed', 'are removed'],
  restart: ['restarts', 'restart'],
  scale: ['scales', 'scale'],
  update: ['is updated in place', 'are updated in place'],
  none: ['is unchanged', 'are unchanged'],
};

export function verbFor(change: PoolChange, amount: number): string {
  return verbs[change][amount === 1 ? 0 : 1];
}

/** Such as "300 pools restart, 1 scales." A pool counts once for each resource that changes in it. */
export function headline(diffs: readonly ResourceDiff[]): string {
  const pools = diffs.flatMap((diff) => diff.pools);
  const phrases: string[] = [];
  for (const change of poolChanges) {
    const amount = pools.filter((pool) => pool.change === change).length;
    if (amount === 0 || change === 'none') continue;
    const subject = phrases.length === 0 ? count(amount, 'pool') : String(amount);
    phrases.push(`${subject} ${verbFor(change, amount)}`);
  }
  return phrases.length > 0 ? `${phrases.join(', ')}.` : "No pool's workload changes.";
}

export function leadOf(comparison: Comparison): string {
  const { resources, hasUnknownPools, illegalUpdates } = comparison;
  const { length } = illegalUpdates;
  const refusal = length > 0 ? ` ${count(length, 'update is', 'updates are')} illegal.` : '';
  const isUnknown = hasUnknownPools && !changesPools(comparison);
  return (isUnknown ? 'It is not known which pools change.' : headline(resources)) + refusal;
}

export function titleOf({ kind, metadata }: ResourceDiff['resource']): string {
  const { namespace, name = '' } = metadata;
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function describeIllegal({ file, line, column, message, rule }: Diagnostic): string {
  return `${reportedPath(file)}:${line}:${column}: ${message} [${rule}]`;
}
