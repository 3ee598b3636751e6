import { schemaOf } from '@yurt-toolkit/cluster';
import { applyDefaults } from '@yurt-toolkit/core/kinds';
import { formatPointer } from '@yurt-toolkit/core/kubernetes';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { isList, isObject, ownValue, type Path, valueAt } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import { pruned, readResource } from '../controllers/shared/index.js';
import { type Admission, leavesSpecAlone, type Verdict } from './admission.js';

interface Addition {
  readonly path: Path;
  readonly value: unknown;
}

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
  const patch = [...additions(object, resource, wanted, [])].map(({ path, value }) => ({
    op: 'add',
    path: formatPointer(path),
    value,
  }));
  return { patch };
}

/** What `wanted` has and `written` lacks. `read` is `written` as it was before its defaults. */
function* additions(
  written: unknown,
  read: unknown,
  wanted: unknown,
  path: Path,
): Generator<Addition> {
  if (wanted === undefined || wanted === read) return;
  // A null stays: it shows validation where mis-indented fields belong.
  if (written === undefined || written === '') {
    yield { path, value: wanted };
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
