import type { Shape } from '@yurt-toolkit/schemas';
import { type Edit, mergedFrom, type Workload } from '../../../kubernetes/index.js';
import { type Path, startsWith } from '../../../model/index.js';
import type { Origin } from './rendering.js';
import type { MergeStep, Step } from './steps.js';

/** What a step did. Origins are worked out from these only when one is asked for. */
export type Trace = EditTrace | MergeTrace;

export interface EditTrace {
  readonly step: Exclude<Step, MergeStep>;
  readonly edit: Edit;
}

interface MergeTrace {
  readonly step: MergeStep;
  readonly original: Workload;
  readonly merged: Workload;
  readonly shape: Shape;
}

/** Follows a path back through the steps, to the one that set it or else to the base. */
export function traceBack(trail: readonly Trace[], path: Path): Origin | { readonly before: Path } {
  let before = path;
  for (const trace of trail.toReversed()) {
    const { source, path: written } = trace.step;
    if (!('edit' in trace)) {
      const from = mergedFrom({ ...trace, patch: trace.step.patch }, before);
      if (from.inPatch) return { source, path: [...written, ...from.path] };
      before = from.path;
    } else if (trace.edit.action !== 'remove' && startsWith(before, trace.edit.path)) {
      const inside = trace.step.action === 'patch' ? ['value'] : [];
      return { source, path: [...written, ...inside, ...before.slice(trace.edit.path.length)] };
    } else {
      before = beforeShift(trace.edit, before);
    }
  }
  return { before };
}

function beforeShift({ action, path: edited }: Edit, path: Path): Path {
  const depth = edited.length - 1;
  const [at, index] = [edited[depth], path[depth]];
  if (action === 'set' || typeof at !== 'number' || typeof index !== 'number') return path;
  if (index < at || !startsWith(path, edited.slice(0, -1))) return path;
  return path.with(depth, action === 'insert' ? index - 1 : index + 1);
}
