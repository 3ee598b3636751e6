import type { LabelSelector, ResourceOfKind, RolloutStage } from '@yurt-toolkit/schemas';
import { checkLabelSelector, Field, matchesSelector } from '../../kubernetes/index.js';
import { parseDuration, type Path, quote } from '../../model/index.js';

export type RolloutPlan = ResourceOfKind<'RolloutPlan'>;

/** A number of pools, or a percentage of a stage's. */
export interface Amount {
  readonly value: number;
  readonly isShare: boolean;
}

export interface Stage {
  readonly name: string;
  /** With no `selector` either, it takes all that remain. */
  readonly pools: ReadonlySet<string> | undefined;
  readonly selector: LabelSelector | undefined;
  readonly maxConcurrent: Amount;
  /** In milliseconds. */
  readonly soak: number;
  readonly approval: boolean;
}

/** A RolloutPlan with its values read and its defaults filled in. Its last stage takes any pool. */
export interface Strategy {
  readonly stages: readonly Stage[];
  readonly maxFailures: Amount;
  /** In milliseconds. */
  readonly deadline: number;
  readonly offline: 'defer' | 'wait';
  readonly onFailure: 'halt' | 'rollback';
}

/** Why no rollout can follow a plan. */
export interface PlanFault {
  readonly path: Path;
  readonly message: string;
}

type ReportFault = (path: Path, message: string) => void;

/** The stage of the pools that no other selects. */
const lastStageName = '(others)';

/** The strategy must not be followed if there are faults. */
export function strategyOf({ spec }: RolloutPlan): { strategy: Strategy; faults: PlanFault[] } {
  const faults: PlanFault[] = [];
  const report: ReportFault = (path, message) => faults.push({ path: ['spec', ...path], message });
  if (spec.stages.length === 0) report(['stages'], 'The plan has no stage. Add one.');
  const names = new Set([lastStageName]);
  const stages = spec.stages.map((stage, index) => {
    const reportHere: ReportFault = (path, message) => report(['stages', index, ...path], message);
    if (stage.name === '') reportHere(['name'], 'The stage has no name. Give it one.');
    else if (names.has(stage.name)) {
      reportHere(['name'], `Another stage is called ${quote(stage.name)}. Rename one of them.`);
    }
    names.add(stage.name);
    return readStage(stage, reportHere);
  });
  if (!stages.some(takesTheRest)) stages.push(readStage({ name: lastStageName }, report));
  const { maxFailures = 0, deadline = '10m', offline = 'defer', onFailure = 'halt' } = spec;
  const strategy = {
    stages,
    maxFailures: readAmount(maxFailures, 0, ['maxFailures'], report),
    deadline: readDuration(deadline, ['deadline'], report),
    offline,
    onFailure,
  };
  if (parseDuration(deadline) === 0) {
    report(['deadline'], 'No pool can become ready in no time. Write a duration such as "10m".');
  }
  return { strategy, faults };
}

/** The index of the first stage that selects the pool. */
export function stageOf(
  { stages }: Strategy,
  { name, labels }: { readonly name: string; readonly labels: Readonly<Record<string, string>> },
): number {
  return stages.findIndex(
    (stage) =>
      takesTheRest(stage) || stage.pools?.has(name) || matchesSelector(stage.selector, labels),
  );
}

export function amountOf({ value, isShare }: Amount, pools: number): number {
  return isShare ? Math.floor((value * pools) / 100) : value;
}

export function takesTheRest({ pools, selector }: Stage): boolean {
  return pools === undefined && selector === undefined;
}

function readStage(stage: RolloutStage, report: ReportFault): Stage {
  const { name, pools, nodepoolSelector, maxConcurrent = '100%', soak = '0s' } = stage;
  const field = Field.of(['nodepoolSelector'], ({ path, message }) => report(path, message));
  checkLabelSelector(nodepoolSelector, field);
  return {
    name,
    pools: pools && new Set(pools),
    selector: nodepoolSelector,
    maxConcurrent: readAmount(maxConcurrent, 1, ['maxConcurrent'], report),
    soak: readDuration(soak, ['soak'], report),
    approval: stage.approval ?? false,
  };
}

function readAmount(
  written: number | string,
  least: number,
  path: Path,
  report: ReportFault,
): Amount {
  const isShare = typeof written === 'string' && written.endsWith('%');
  const value = Number(/^(\d+)%?$/.exec(String(written))?.[1]);
  if (!(value >= least) || (isShare && value > 100)) {
    const advice = `Write a number from ${least}, or a share from "${least}%" to "100%".`;
    report(path, `${quote(written)} is no amount of pools that can be used here. ${advice}`);
  }
  return { value, isShare };
}

function readDuration(written: string, path: Path, report: ReportFault): number {
  const duration = parseDuration(written);
  if (duration === undefined) {
    const advice = 'Write it as "30s", "10m" or "1h30m"; hours are the largest unit.';
    report(path, `${quote(written)} is not a duration. ${advice}`);
  }
  return duration ?? 0;
}
