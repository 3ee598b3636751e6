import type { Target } from '@yurt-toolkit/schemas';
import { formatPath, isList, isObject, type Path, valueAt } from '../../../model/index.js';
import type { Build, Divergence } from '../render/build.js';
import { droppedField, olderLibraryOf } from '../render/older-library.js';
import type { RenderPlan } from '../render/render-plan.js';
import { nameOf } from '../rule.js';
import { atOrigin, type Fault } from './blame.js';
import { asDecoded } from './library.js';

/** Where a workload is not what its author wrote, or not what `render` shows. */
export function deviationsOf(build: Build, { shape, target }: RenderPlan): Fault[] {
  const faults = build.divergences.flatMap((divergence) => survivors(divergence, target));
  for (const { origin, path } of build.overruled) {
    const message = `${formatPath(path)} belongs to the controller, which finds its workloads and pods by it. Leave it out of the patch.`;
    const finding = { rule: 'patch-of-reserved-field', path: origin.path, message } as const;
    faults.push({ finding, source: origin.source });
  }
  const library = olderLibraryOf(target);
  if (library === undefined) return faults;
  const decoded = asDecoded(build.workload, { shape, target });
  for (const path of extraPaths(build.workload, decoded)) {
    faults.push(atOrigin(droppedField(path, library), build));
  }
  return faults;
}

function survivors({ traces, standard, released }: Divergence, target: Target): Fault[] {
  return traces.flatMap(({ step, edit }): Fault[] => {
    const operation = step.action === 'patch' ? step.operation : undefined;
    if (operation?.action !== 'remove' && operation?.value === undefined) return [];
    const isInList = typeof edit.path.at(-1) === 'number';
    const region = isInList && edit.action !== 'set' ? edit.path.slice(0, -1) : edit.path;
    const [survivor] = extraPaths(valueAt(released, region), valueAt(standard, region), region);
    if (survivor === undefined) return [];
    const cause = `${nameOf(target)} merges the patched workload into the old one`;
    let message = `${cause}, so ${formatPath(survivor)} survives this patch, though "render" shows it gone. Patch the single fields that differ.`;
    if (region !== edit.path) {
      message = `${cause}, so the items that this patch moves inherit from those that had their places, as at ${formatPath(survivor)}. Add and remove items only at the end of the list.`;
    } else if (edit.action === 'remove') {
      message = `${cause}, so this patch removes nothing, though "render" shows the field gone. Leave it out of the template, and add it for the pools that need it.`;
    }
    const finding = { rule: 'patch-merged-by-release', path: step.path, message } as const;
    return [{ finding, source: step.source, step }];
  });
}

/** The paths of the values that `more` has and `less` lacks. */
function extraPaths(more: unknown, less: unknown, path: Path = []): Path[] {
  if (more === less || more === undefined) return [];
  if (less === undefined) return [path];
  if (!isList(more) && !isObject(more)) return [];
  const entries = isList(more) ? [...more.entries()] : Object.entries(more);
  return entries.flatMap(([step, value]) =>
    extraPaths(value, valueAt(less, [step]), [...path, step]),
  );
}
