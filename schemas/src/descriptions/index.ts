// An entry of its own, so that checking a file never loads Kubernetes' text.
import { kubernetesTexts } from '../generated/descriptions.js';
import type { ObjectShape } from '../shape.js';

/** Our text for OpenYurt's fields, and Kubernetes' for its own. Fields that it dropped have none. */
export function descriptionOf(parent: ObjectShape, name: string): string | undefined {
  const field = parent.fields.get(name);
  if (field === undefined) return undefined;
  const text = field.description ?? kubernetesTexts[`${parent.name}.${name}`];
  // The client's typings describe a field that holds one object only through that object's type.
  return text ?? (field.shape.type === 'object' ? kubernetesTexts[field.shape.name] : undefined);
}
