import type { Target } from '@yurt-toolkit/schemas';
import type { RenderedObject, Workload } from '../kinds/index.js';
import { shapeOf, withValue } from '../kubernetes/index.js';
import { deepEqual, type Finding, isObject, type Path, quote, valueAt } from '../model/index.js';
import { checkStructure, dropUnknownFields, unknownFieldPaths } from '../schema/index.js';
import { changeOf } from './change.js';

/** Explaining one costs a check of the whole workload. */
const mostExplained = 10;

export interface UnknownFields {
  /** The render without those that make no difference. */
  readonly object: Workload;
  /** The others. The workload may run only if the cluster knows them. */
  readonly findings: readonly Finding[];
}

/** Sorts the fields that a render has kept although our types lack them. */
export function unknownFieldsOf(rendered: RenderedObject, target: Target): UnknownFields {
  const shape = shapeOf(rendered.object);
  const paths = unknownFieldPaths(rendered.object, shape, target);
  let { object } = rendered;
  if (paths.length === 0) return { object, findings: [] };

  const known = dropUnknownFields(object, shape, target) as Workload;
  const findings = paths.slice(mostExplained).map(plainFinding);
  for (const path of paths.slice(0, mostExplained).toReversed()) {
    const value = valueAt(object, path);
    const checked = checkStructure(withValue(known, path, value), shape, target);
    const finding = checked.findings.find((each) => deepEqual(each.path, path));
    const isSameAt = (meant: Path): boolean => {
      if (isOverruled(meant, path, rendered)) return true;
      const moved = putAt(meant, value, known);
      const fits = checkStructure(moved, shape, target).findings.length === 0;
      return fits && changeOf(known, moved) === 'none';
    };
    if (finding?.meant?.every(isSameAt)) {
      object = withValue(object, path, undefined);
    } else {
      findings.unshift(finding ?? plainFinding(path));
    }
  }
  return { object, findings };
}

/** Whether the template's value for `meant` would not count, as its selector does not in v1alpha1. */
function isOverruled(meant: Path, path: Path, { originOf }: RenderedObject): boolean {
  const isFromTemplate = (at: Path): boolean => originOf(at).path.includes('workloadTemplate');
  return isFromTemplate(path) && !isFromTemplate(meant);
}

function putAt(path: Path, value: unknown, workload: Workload): Workload {
  const present = valueAt(workload, path);
  const merged = isObject(present) && isObject(value) ? { ...present, ...value } : value;
  return withValue(workload, path, merged);
}

function plainFinding(path: Path): Finding {
  const message = `${quote(path.at(-1) ?? '')} is not a field there. Remove it, or correct its name.`;
  return { rule: 'unknown-field', path, message };
}
