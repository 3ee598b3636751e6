// Suggestions that come from the workload template: its containers, and pointers into it.
import { podSpecPath } from '@yurt-toolkit/core/kinds';
import { formatPointer, resolvePointer } from '@yurt-toolkit/core/kubernetes';
import { describeField } from '@yurt-toolkit/core/schema';
import { treeOfText } from '../../manifest/manifest.js';
import { workloadShape } from '../../manifest/shapes.js';
import { WrittenObject } from '../../manifest/written-object.js';
import type { Place, ValueSuggestion } from './suggestion.js';

/** The resource itself or, for an overrider or a patch, what it changes in its environment. */
export function templateOwner({ context, object }: Place): WrittenObject | undefined {
  const { workspace, environment, manifest } = context;
  const isOverrider = object.kind === 'YurtAppOverrider';
  if (!isOverrider && workspace.roleOf(manifest.file) !== 'patch') return object;
  const name = object.textAt([isOverrider ? 'subject' : 'metadata', 'name']);
  const kind = isOverrider ? object.textAt(['subject', 'kind']) : object.kind;
  const candidates = environment.summaries
    .filter(
      (summary) =>
        !isOverrider || summary.objects().some(({ resource }) => resource?.metadata.name === name),
    )
    .flatMap((summary) => summary.workloads())
    .filter(({ resource }) => resource.kind === (kind ?? resource.kind));
  // A JSON patch names nothing, and an overlay may have changed the name.
  const only = !isOverrider && candidates.length === 1 ? candidates[0] : undefined;
  const found = candidates.find(({ resource }) => resource.metadata.name === name) ?? only;
  const place = found?.place;
  return place && new WrittenObject(treeOfText(place.document.text), place.path, manifest.settings);
}

/** The names in lists of the pod template, such as `containers` or `volumes`. */
export function namesInPod(place: Place, lists: readonly string[]): ValueSuggestion[] {
  const owner = templateOwner(place);
  if (owner === undefined) return [];
  return lists
    .flatMap((list) => owner.pathsAt(owner.inTemplate(...podSpecPath, list)))
    .flatMap((item) => {
      const value = owner.textAt([...item, 'name']);
      return value === undefined ? [] : { value, detail: owner.textAt([...item, 'image']) };
    });
}

/** Whole pointers to what patches most often change, for a `path` that is still empty. */
export function commonPointers(place: Place): ValueSuggestion[] {
  const owner = templateOwner(place);
  const list = [...podSpecPath, 'containers'];
  const containers = owner?.textsAt(owner.inTemplate(...list), 'name') ?? [];
  return [
    ...containers.flatMap((name, index) =>
      [[], ['image'], ['env'], ['args'], ['resources']].map((field) => ({
        value: formatPointer([...list, index, ...field]),
        detail: name,
      })),
    ),
    ...[podSpecPath, ['spec', 'replicas'], ['spec'], ['metadata']].map((steps) => ({
      value: formatPointer(steps),
    })),
  ];
}

/** The steps that can follow a pointer, with those that the template has first. */
export function pointerSteps(place: Place, pointer: string): ValueSuggestion[] {
  const { object, path, target } = place;
  const root = workloadShape(object);
  const resolved =
    pointer === '' ? { steps: [], shape: root } : resolvePointer(pointer, root, target);
  if (!('shape' in resolved)) return [];
  const { shape, steps } = resolved;
  const owner = templateOwner(place);
  const indexed = steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const inOwner = owner?.inTemplate(...indexed) ?? [];
  const present = owner?.template ? owner.stepsAt(inOwner) : [];

  if (shape.type === 'object') {
    const isPatchable = (name: string): boolean =>
      shape !== root || name === 'spec' || name === 'metadata';
    return [...new Set([...present.map(String), ...shape.fields.keys()])]
      .filter(isPatchable)
      .flatMap((name) => {
        const field = describeField(shape, name, target);
        return field?.available
          ? { value: name, detail: field.type, documentation: field.description }
          : [];
      });
  }
  const existing = present.map((step) => ({
    value: formatPointer([step]).slice(1),
    detail: owner?.textAt([...inOwner, step, 'name']) ?? owner?.textAt([...inOwner, step]),
  }));
  const adds = (object.textAt([...path.slice(0, -1), 'operation']) ?? 'add') === 'add';
  return shape.type === 'array' && adds
    ? [...existing, { value: '-', detail: 'After the last item' }]
    : existing;
}
