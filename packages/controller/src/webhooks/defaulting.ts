import { pruned, schemaOf } from '@yurt-toolkit/cluster';
import { applyDefaults } from '@yurt-toolkit/core/kinds';
import { formatPointer } from '@yurt-toolkit/core/kubernetes';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { isList, isObject, ownValue, type Path, valueAt } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import { readResource } from '../controllers/shared/index.js';
import { type Admission, leavesSpecAlone, type Verdict } from './admission.js';

/** Adds the defaults that the installed CRD has room for. What the user wrote stays as it is. */
export function addDefaults(
  admission: Admission,
  crd: LiveObject | undefined,
  target: Target,
): Verdict {
  const { object, definition, operation } = admission;
  const schema = schemaOf(crd, definition.version);
  if (schema === undefined || operation === 'DELETE') return {};
  const { resource } = readResource(object, definition, target);
  if (resource === undefined) return {};

  const defaulted = applyDefaults(resource, target);
  const specSchema = valueAt(schema, ['properties', 'spec']);
  const wanted = {
    metadata: defaulted.metadata,
    // Adding a finalizer must not raise the generation.
    spec: leavesSpecAlone(admission) ? undefined : pruned(valueAt(defaulted, ['spec']), specSchema),
  };
  return { patch: [...additions(object, resource, wanted, [])] };
}

/** A JSON patch of what `wanted` has and `written` lacks. `read` is `wanted` before its defaults. */
function* additions(
  written: unknown,
  read: unknown,
  wanted: unknown,
  path: Path,
): Generator<object> {
  if (wanted === undefined || wanted === read) return;
  // A null stays: it shows validation where mis-indented fields belong.
  if (written === undefined || written === '') {
    yield { op: 'add', path: formatPointer(path), value: wanted };
  } else if (isObject(written) && isObject(wanted)) {
    for (const [key, value] of Object.entries(wanted)) {
      yield* additions(ownValue(written, key), valueAt(read, [key]), value, [...path, key]);
    }
  } else if (isList(written) && isList(wanted)) {
    for (const [index, item] of wanted.entries()) {
      yield* additions(written[index], valueAt(read, [index]), item, [...path, index]);
    }
  }
}
