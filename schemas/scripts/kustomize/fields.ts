import { definitions, type KindDefinition, kubernetesShape, type Shape } from '../../src/index.js';

/** A field of one version of a kind. As in kustomize's paths, list indexes are left out. */
export interface SchemaField {
  readonly definition: KindDefinition;
  readonly path: readonly string[];
  /** The type that has the field and the field's key, as in `PodSpec.serviceAccountName`. */
  readonly id: string;
  readonly shape: Shape;
}

/** What an author does not write. */
const derived = new Set(['status', 'legacy']);

/** The schemas leave this patch undescribed, though it is written as a workload of either kind. */
const poolPatch = 'TopologyPool.patch';

function* fieldsIn(
  definition: KindDefinition,
  shape: Shape,
  parent: readonly string[],
): Generator<SchemaField> {
  if (shape.type === 'array') yield* fieldsIn(definition, shape.items, parent);
  if (shape.type !== 'object') return;
  for (const [key, field] of shape.fields) {
    if (derived.has(key)) continue;
    const place = { definition, path: [...parent, key], id: `${shape.name}.${key}` };
    yield { ...place, shape: field.shape };
    const inner = place.id === poolPatch ? kubernetesShape('StatefulSet') : field.shape;
    yield* fieldsIn(definition, inner, place.path);
  }
}

export function allFields(): SchemaField[] {
  return definitions.flatMap((definition) => [...fieldsIn(definition, definition.shape, [])]);
}
