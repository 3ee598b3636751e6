// An expression says only "false". Where the cause lies is told from the fields that it has read.
import { listAt, type Path, startsWith, valueAt } from '../../model/index.js';
import { withValue } from '../patch/steps.js';

export interface Trial {
  readonly passes: boolean;
  readonly reads: readonly Path[];
}

const listsOfPod = [['initContainers', 'containers'], ['volumes']];
const mostItemsTried = 100;

/** One path for each container or volume that fails on its own, and otherwise one for the whole. */
export function causesOf(
  object: unknown,
  reads: readonly Path[],
  attempt: (object: unknown) => Trial,
): Path[] {
  const pod = valueAt(object, ['kind']) === 'Pod' ? ['spec'] : ['spec', 'template', 'spec'];
  for (const names of listsOfPod) {
    const lists = names
      .map((name) => [...pod, name])
      .filter((list) => reads.some((read) => startsWith(read, list)))
      .filter((list) => listAt(object, list).length > 0);
    const causes = failingItems(object, lists, attempt);
    if (causes.length > 0) return causes;
  }
  return [certainPart(reads.at(-1) ?? [], object)];
}

function failingItems(
  object: unknown,
  lists: readonly Path[],
  attempt: (object: unknown) => Trial,
): Path[] {
  const without = lists.reduce((rest, list) => withValue(rest, list, []), object);
  if (lists.length === 0 || !attempt(without).passes) return [];
  return lists.flatMap((list) =>
    listAt(object, list)
      .slice(0, mostItemsTried)
      .flatMap((item, index) => {
        const { passes, reads } = attempt(withValue(without, list, [item]));
        if (passes) return [];
        const last = reads.findLast((read) => startsWith(read, [...list, 0])) ?? [];
        return [[...list, index, ...certainPart(last.slice(list.length + 1), item)]];
      }),
  );
}

/** A loop that does not stop early ends at the last item, whichever is at fault. */
function certainPart(path: Path, root: unknown): Path {
  const end = path.findIndex(
    (step, depth) =>
      typeof step === 'number' &&
      step > 0 &&
      step === listAt(root, path.slice(0, depth)).length - 1,
  );
  return end < 0 ? path : path.slice(0, end);
}
