import { kubernetesShape } from '@yurt-toolkit/schemas';

/** The values that the API server's schema lists for a field, or for the items of a list field. */
export function choicesOf(
  type: Parameters<typeof kubernetesShape>[0],
  field: string,
): readonly string[] {
  const shape = kubernetesShape(type).fields.get(field)?.shape;
  const scalar = shape?.type === 'array' ? shape.items : shape;
  if (scalar?.type !== 'string' || scalar.enum === undefined) {
    throw new Error(`The shape ${type} lists no values for ${field}.`);
  }
  return scalar.enum;
}
