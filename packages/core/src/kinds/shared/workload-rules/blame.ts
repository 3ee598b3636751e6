import type { Workload } from '../../../kubernetes/index.js';
import {
  type Change,
  type Finding,
  formatPath,
  getOrMake,
  limits,
  type Related,
  type Repair,
  type Report,
  startsWith,
  valueAt,
} from '../../../model/index.js';
import { isError } from '../../catalogue.js';
import type { Build } from '../render/build.js';
import { poolValuesIn } from '../render/placeholders.js';
import type { Origin } from '../render/rendering.js';
import type { Step } from '../render/steps.js';

/** A finding about a workload, moved to where its cause is written. */
export interface Fault {
  readonly finding: Finding;
  readonly source: Origin['source'];
  /** Absent if the template itself is at fault. */
  readonly step?: Step | undefined;
  /** For an overrider's fault: the values of its subject that have a part in it. */
  readonly inSubject?: readonly Related[];
}

/** Reports by paths in the workload. */
export type Validate = (workload: Workload, report: Report) => void;

export function faultsOf(build: Build, validate: Validate): Fault[] {
  if (build.failure !== undefined) {
    const { finding, step } = build.failure;
    return [{ finding, step, source: step.source }];
  }
  const findings = findingsIn(build, validate);
  if (findings.length === 0) return [];
  const stepThatBrings = stepFinder(build, validate);
  return traceable(findings, build).map((finding) => {
    const fault = atOrigin(finding, build);
    const cause = fault.step ? undefined : stepThatBrings(keyOf(finding, build));
    return cause === undefined ? fault : atStep(cause, finding, fault);
  });
}

function findingsIn(build: Build, validate: Validate): Finding[] {
  if (build.failure !== undefined) return [];
  const findings: Finding[] = [];
  validate(build.workload, (finding) => findings.push(finding));
  const mayHaveGaps =
    build.pool.entry === undefined &&
    build.steps.some((step) => step.action === 'patch' && step.poolValues);
  return mayHaveGaps ? findings.filter((one) => !isAboutGap(one, build.workload)) : findings;
}

/** Each finding is followed back through every step, so with very many of both some must wait. */
function traceable(findings: Finding[], { trail }: Build): Finding[] {
  const most = Math.ceil(limits.tracedSteps / (trail.length + 1));
  if (findings.length <= most) return findings;
  return findings.toSorted((a, b) => Number(isError(b)) - Number(isError(a))).slice(0, most);
}

/** Moves a finding, its repair and its related paths to where the values were written. */
export function atOrigin(finding: Finding, build: Build): Fault {
  const { source, path } = build.originOf(finding.path);
  const step = stepAt({ source, path }, build);
  const repair = finding.repair && movedRepair(finding.repair, build, step);
  const relatedIn = (wanted: Origin['source']): Related[] | undefined =>
    finding.related?.flatMap((other) => {
      if (other.place) return wanted === source ? other : [];
      const origin = build.originOf(other.path);
      return origin.source === wanted ? { ...other, path: origin.path } : [];
    });
  const inSubject = source === 'overrider' ? relatedIn('resource') : undefined;
  const related = relatedIn(source);
  return { finding: { ...finding, path, repair, related }, source, step, inSubject };
}

/** The same for a fault before and after steps that move it within a list. */
function keyOf({ rule, path }: Finding, build: Build): string {
  const origin = build.originOf(path);
  return `${rule} ${formatPath(origin.source === 'controller' ? path : origin.path)}`;
}

function stepAt({ source, path }: Origin, build: Build): Step | undefined {
  const wrote = (step: Step): boolean => step.source === source && startsWith(path, step.path);
  return build.trail.find(({ step }) => wrote(step))?.step;
}

function movedRepair(repair: Repair, build: Build, step: Step | undefined): Repair | undefined {
  const changes = repair.changes.map((change) => movedChange(change, build, step));
  return changes.every((change) => change !== undefined) ? { ...repair, changes } : undefined;
}

/** A repair must stay within the template or the one step, and must not spell out a placeholder. */
function movedChange(change: Change, build: Build, step: Step | undefined): Change | undefined {
  const origin = build.originOf(change.path);
  if (origin.source === 'controller' || stepAt(origin, build) !== step) return undefined;
  if (step === undefined || step.action === 'merge') return { ...change, path: origin.path };
  if (step.action === 'patch' && (step.placeholder ?? step.poolValues)) return undefined;
  const isWholeValue = origin.path.length <= step.path.length + 1;
  const needsKey = change.action === 'remove' || change.action === 'rename';
  return isWholeValue && needsKey ? undefined : { ...change, path: origin.path };
}

function atStep(step: Step, { rule, path, message, severity }: Finding, original: Fault): Fault {
  const left = {
    message: 'The value that the change leaves at fault.',
    path: original.finding.path,
  };
  const elsewhere = original.finding.related?.filter(({ place }) => place) ?? [];
  const isOwn = original.source === step.source;
  const finding = {
    rule,
    severity,
    path: step.path,
    message: `This change leaves a fault at ${formatPath(path)}. ${message}`,
    related: isOwn ? [left, ...elsewhere] : elsewhere,
  };
  const inSubject = !isOwn && original.source === 'resource' ? [left] : [];
  return { finding, source: step.source, step, inSubject };
}

/** Finds by bisection the step that brings a fault; undefined if it was there from the start. */
function stepFinder(finished: Build, validate: Validate): (key: string) => Step | undefined {
  const { steps } = finished;
  const keysAfter = new Map<number, ReadonlySet<string>>();
  const has = (stepCount: number, key: string): boolean =>
    getOrMake(keysAfter, stepCount, () => {
      const build = finished.after(stepCount);
      return new Set(findingsIn(build, validate).map((finding) => keyOf(finding, build)));
    }).has(key);
  return (key) => {
    if (steps.length === 0 || has(0, key)) return undefined;
    let [without, including] = [0, steps.length];
    while (including - without > 1) {
      const middle = Math.floor((without + including) / 2);
      if (has(middle, key)) including = middle;
      else without = middle;
    }
    return steps[including - 1];
  };
}

/** Without its NodePool, a pool's own values are not known, and their placeholders stay. */
function isAboutGap({ path, message }: Finding, workload: Workload): boolean {
  const value = valueAt(workload, path);
  return poolValuesIn([message, path.at(-1), typeof value === 'string' ? value : '']).length > 0;
}
