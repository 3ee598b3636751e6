import type { Shape } from '@yurt-toolkit/schemas';
import {
  applyOperation,
  childShape,
  decodeOver,
  isNullable,
  type PatchFailure,
  strategicMerge,
  withValue,
  type Workload,
} from '../../../kubernetes/index.js';
import {
  type Finding,
  type Json,
  type Path,
  quote,
  startsWith,
  suggestOr,
  valueAt,
} from '../../../model/index.js';
import { decode } from '../../../schema/index.js';
import { relatedTo } from '../rule.js';
import type { BaseWorkload } from './base-workload.js';
import { nodeSelectorPath, podSpecPath, replicasPath } from './keys.js';
import {
  filledFor,
  missingValue,
  type PoolValue,
  substitute,
  valuesOfPool,
} from './placeholders.js';
import type { Pool } from './pools.js';
import type { Origin } from './rendering.js';
import type { ImageStep, MergeStep, PatchStep, Step, Subject } from './steps.js';
import { type EditTrace, type Trace, traceBack } from './trail.js';

export interface BuildOptions extends Subject {
  /** Applies JSON patches as OpenYurt's releases do, and not as RFC 6902 says. */
  readonly decodesOverOld?: boolean;
}

/** Patches whose result was changed by being decoded over the old workload. */
export interface Divergence {
  readonly traces: readonly EditTrace[];
  readonly standard: Workload;
  readonly released: Workload;
}

const manySteps = 20;

/** One pool's workload: its base, with steps applied until one fails. */
export class Build {
  workload: Workload;
  failure?: { readonly step: Step; readonly finding: Finding };
  readonly trail: Trace[] = [];
  readonly divergences: Divergence[] = [];
  /** Where steps set one of the controller's own values, which was then put back. */
  readonly overruled: { readonly origin: Origin; readonly path: Path }[] = [];

  /** The patches since the last decoding, and the workload before them. */
  private batch: EditTrace[] = [];
  private beforeBatch: Workload;
  /** The containers that only `workload` holds. Keeping track pays only for many steps. */
  private readonly copies: Set<unknown> | undefined;

  constructor(
    private readonly base: BaseWorkload,
    readonly steps: readonly Step[],
    readonly pool: Pool,
    private readonly options: BuildOptions,
  ) {
    this.workload = this.beforeBatch = base.workload;
    this.copies = steps.length > manySteps ? new Set() : undefined;
    for (const step of steps) {
      if (!this.continuesBatch(step)) this.endBatch();
      const finding = this.apply(step);
      if (finding === undefined) continue;
      this.failure = { step, finding };
      return;
    }
    this.endBatch();
    if (this.trail.some((trace) => this.mayReachReserved(trace))) this.overrule();
  }

  /** The same workload after only its first steps. */
  after(stepCount: number): Build {
    return new Build(this.base, this.steps.slice(0, stepCount), this.pool, this.options);
  }

  originOf(path: Path): Origin {
    const isKept = (prefix: Path): boolean =>
      startsWith(path, prefix) &&
      valueAt(this.workload, prefix) === valueAt(this.base.workload, prefix);
    if (this.base.reserved.some(isKept)) return this.base.originOf(path);
    const traced = traceBack(this.trail, path);
    return 'before' in traced ? this.base.originOf(traced.before) : traced;
  }

  private apply(step: Step): Finding | undefined {
    switch (step.action) {
      case 'replicas':
        this.set(step, replicasPath, step.replicas);
        return undefined;
      case 'image':
        this.setImage(step);
        return undefined;
      case 'patch':
        return step.fatal ?? this.patch(step);
      case 'merge':
        return step.fatal ?? this.merge(step);
    }
  }

  private set(step: EditTrace['step'], path: Path, value: unknown): void {
    const displaced = valueAt(this.workload, path);
    this.workload = withValue(this.workload, path, value);
    this.trail.push({ step, edit: { action: 'set', path, displaced } });
  }

  private setImage(step: ImageStep): void {
    for (const list of ['containers', 'initContainers'] as const) {
      this.workload.spec?.template?.spec?.[list]?.forEach(({ name }, index) => {
        if (name === step.container)
          this.set(step, [...podSpecPath, list, index, 'image'], step.image);
      });
    }
  }

  private patch(step: PatchStep): Finding | undefined {
    const { operation, placeholder, poolValues } = step;
    if (operation === undefined) return undefined;
    const { pool } = this;
    const missing = poolValues && missingValue(poolValues, pool);
    if (missing) return missingValueFinding(missing, pool);
    const { decodesOverOld } = this.options;
    const fill = (text: string): string =>
      poolValues ? filledFor(pool, text) : text.replaceAll(placeholder ?? '', () => pool.name);
    const forPool =
      placeholder || poolValues
        ? { ...operation, value: substitute(operation.value, fill) }
        : operation;
    if (this.batch.length === 0) this.beforeBatch = this.workload;
    const encoded = decodesOverOld ? this.beforeBatch : undefined;
    const outcome = applyOperation(this.workload, forPool, encoded, this.copies);
    if ('failure' in outcome) {
      // Once more as it was written, so that a repair keeps the placeholder.
      const written = applyOperation(this.workload, operation, encoded);
      return patchFinding(step, 'failure' in written ? written.failure : outcome.failure);
    }
    const trace = { step, edit: outcome.edit };
    if (decodesOverOld) this.batch.push(trace);
    this.trail.push(trace);
    this.workload = outcome.document;
    return undefined;
  }

  private merge(step: MergeStep): Finding | undefined {
    const { shape, target } = this.options;
    const outcome = strategicMerge(this.workload, step.patch, shape);
    if ('failure' in outcome) {
      const { path, message } = outcome.failure;
      return { rule: 'invalid-merge-patch', path: [...step.path, ...path], message };
    }
    const { document } = outcome;
    const merged = step.findings.length > 0 ? decode(document, shape, target).value : document;
    this.copies?.clear();
    this.trail.push({ step, original: this.workload, merged: document, shape });
    this.workload = merged as Workload;
    return undefined;
  }

  /** All of a set's patches are decoded together; an overrider's, entry by entry. */
  private continuesBatch({ action, source, path }: Step): boolean {
    return action === 'patch' && (source === 'resource' || this.batch[0]?.step.path[1] === path[1]);
  }

  private endBatch(): void {
    if (this.batch.length === 0) return;
    const traces = this.batch.filter(
      ({ edit }) => edit.action === 'remove' || typeof edit.displaced === 'object',
    );
    this.batch = [];
    this.copies?.clear();
    if (traces.length === 0) return;
    const standard = this.withReserved(this.workload);
    const cleared = traces.filter((trace) => this.isCleared(trace));
    const decoded = decodeOver(this.beforeBatch, this.workload, this.options.shape) as Workload;
    this.workload = cleared.reduce(
      (kept, { edit }) => withValue(kept, edit.path, undefined),
      decoded,
    );
    this.divergences.push({ traces, standard, released: this.withReserved(this.workload) });
  }

  /** A patch without a value leaves a null, which decoding does not pass over as it does a removal. */
  private isCleared({ step, edit: { action, path } }: EditTrace): boolean {
    if (action !== 'remove' || step.action !== 'patch' || step.operation?.action === 'remove')
      return false;
    const parent = path.slice(0, -1);
    const owner = parent.reduce<Shape | undefined>(childShape, this.options.shape);
    return (
      valueAt(this.workload, parent) !== undefined &&
      valueAt(this.workload, path) === undefined &&
      isNullable(owner, String(path.at(-1)))
    );
  }

  private mayReachReserved(trace: Trace): boolean {
    return (
      !('edit' in trace) || this.base.reserved.some((path) => startsWith(path, trace.edit.path))
    );
  }

  private overrule(): void {
    const restored = this.withReserved(this.workload);
    for (const path of restored === this.workload ? [] : this.base.reserved) {
      const patched = valueAt(this.workload, path);
      const isOwn = patched === valueAt(restored, path) || patched === this.pool.name;
      if (patched === undefined || isOwn) continue;
      this.overruled.push({ origin: this.originOf(path), path });
    }
    this.workload = restored;
  }

  /** A patch may send pods to another NodePool, but may not change any other reserved value. */
  private withReserved(patched: Workload): Workload {
    let workload = patched;
    for (const path of this.base.reserved) {
      const [own, value] = [valueAt(this.base.workload, path), valueAt(workload, path)];
      if (value === own || (path === nodeSelectorPath && value !== undefined)) continue;
      workload = withValue(workload, path, own);
    }
    return workload;
  }
}

function patchFinding({ path }: PatchStep, { message, meant }: PatchFailure): Finding {
  const finding = { rule: 'patch-does-not-apply', path: [...path, 'path'], message } as const;
  if (meant === undefined) return finding;
  const changes = Object.entries(meant).map(
    ([key, value]) => ({ action: 'set', path: [...path, key], value: value as Json }) as const,
  );
  return { ...finding, repair: { title: `Patch ${quote(meant.path)}`, changes } };
}

function missingValueFinding({ source, key, path }: PoolValue, pool: Pool): Finding {
  const advice = `Add that under its metadata.${source}s, or aim this tweak only at pools that have it.`;
  const nextStep = suggestOr(key, Object.keys(valuesOfPool(pool, source)), advice);
  const message = `The NodePool has no ${source} ${quote(key)}, so its workload is not made or changed. ${nextStep}`;
  const related = relatedTo(pool.entry, 'The NodePool.', ['metadata', `${source}s`]);
  return { rule: 'missing-pool-value', path, message, related };
}
