import { hasTrait } from '@yurt-toolkit/schemas';
import { requiredAffinityPath } from '../../kinds/app-set/render-topology.js';
import type { Template, WorkloadResource } from '../../kinds/index.js';
import type { Fields } from '../../kinds/shared/conversion/fields.js';
import { podSpecPath } from '../../kinds/shared/render/base-workload.js';
import { nameOf } from '../../kinds/shared/wording.js';
import { withValue } from '../../kubernetes/index.js';
import { deepEqual, isObject, listAt, type Path, quoteSome, valueAt } from '../../model/index.js';
import { type Draft, type Job, loss, type ValueMove } from '../draft.js';
import { isEmpty, withoutPath } from '../values.js';

const usualHistoryLimit = 10;
const selectorPath = ['spec', 'selector'];

/** Where v1beta1 has what an older resource has at a path under `spec.workloadTemplate`. */
export function underWorkload(path: Path): Path {
  return ['spec', 'workload', ...path.slice(1)];
}

/** The template, stating what the old controller and webhook did to it and v1beta1's do not. */
export function betaTemplate(job: Job<WorkloadResource>, { path }: Template): Draft {
  const written = valueAt(job.written, path) as Fields;
  const start = { value: written, moves: [], remarks: [], notes: [] };
  const own = job.resource.kind === 'YurtAppDaemon' ? withoutPlacement : withHistoryLimit;
  return [withSelector, withPullPolicy, own].reduce<Draft>(
    (draft, step) => step(draft, job, path),
    start,
  );
}

function withSelector(draft: Draft, { written }: Job, path: Path): Draft {
  const selector = valueAt(written, selectorPath);
  const inner = valueAt(draft.value, selectorPath);
  const to = underWorkload([...path, ...selectorPath]);
  const isStated = deepEqual(inner, selector);
  const moves: ValueMove[] = [{ from: selectorPath, to, commentsOnly: isStated }];
  const spec = draft.value.spec as Fields;
  const withOwn = inner === undefined ? { selector, ...spec } : { ...spec, selector };
  let value: Fields = { ...draft.value, spec: withOwn };
  const labels = valueAt(selector, ['matchLabels']);
  for (const [key, label] of isObject(labels) ? Object.entries(labels) : []) {
    value = withValue(value, ['metadata', 'labels', key], label);
  }
  const note =
    "The template's own selector is replaced by spec.selector, which always overruled it.";
  return { ...draft, value, moves, notes: isStated || isEmpty(inner) ? [] : [note] };
}

function withPullPolicy(draft: Draft, { resource, from }: Job): Draft {
  if (resource.kind === 'YurtAppSet' && hasTrait(from, 'convertsAlphaSets')) return draft;
  const listPath = [...podSpecPath, 'containers'];
  const unstated = [...listAt(draft.value, listPath).entries()].filter(
    ([, container]) => !valueAt(container, ['imagePullPolicy']),
  );
  if (unstated.length === 0) return draft;
  const value = unstated.reduce(
    (template, [index]) => withValue(template, [...listPath, index, 'imagePullPolicy'], 'Always'),
    draft.value,
  );
  const names = unstated.map(([, container]) => String(valueAt(container, ['name'])));
  const note = `"imagePullPolicy: Always" is now stated for ${quoteSome(names)}: ${nameOf(from)} filled it in, and nothing does for v1beta1.`;
  return { ...draft, value, notes: [...draft.notes, note] };
}

/** A v1alpha1 set hands its own limit to its workloads. */
function withHistoryLimit(draft: Draft, { written }: Job): Draft {
  const path = ['spec', 'revisionHistoryLimit'];
  const limit = valueAt(written, path) ?? usualHistoryLimit;
  if (limit === (valueAt(draft.value, path) ?? usualHistoryLimit)) return draft;
  const note = `The template now states revisionHistoryLimit: ${JSON.stringify(limit)}, which the workloads took from the set.`;
  return { ...draft, value: withValue(draft.value, path, limit), notes: [...draft.notes, note] };
}

/** A YurtAppDaemon drops these, and a YurtAppSet would honour them. */
function withoutPlacement(draft: Draft, _: Job, path: Path): Draft {
  return [['nodeSelector'], requiredAffinityPath].reduce((kept, field) => {
    const inTemplate = [...podSpecPath, ...field];
    if (isEmpty(valueAt(kept.value, inTemplate))) return kept;
    const message =
      'A YurtAppDaemon ignores this, and a YurtAppSet would obey it, so it is left out to keep the pods where they are. Put it back if you want it to count.';
    const value = withoutPath(kept.value, inTemplate, field.length - 1);
    return {
      ...kept,
      value,
      remarks: [...kept.remarks, loss([...path, ...inTemplate], message)],
    };
  }, draft);
}
