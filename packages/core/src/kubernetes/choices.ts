import { kubernetesShape } from '@yurt-toolkit/schemas';
import { checkChoice } from './field-checks.js';
import type { Field } from './field.js';

type TypeName = Parameters<typeof kubernetesShape>[0];

/** The values that the API server's schema lists for a field, or for the items of a list field. */
export function choicesOf(type: TypeName, field: string): readonly string[] {
  const shape = kubernetesShape(type).fields.get(field)?.shape;
  const scalar = shape?.type === 'array' ? shape.items : shape;
  if (scalar?.type !== 'string' || scalar.enum === undefined) {
    throw new Error(`The shape ${type} lists no values for ${field}.`);
  }
  return scalar.enum;
}

/** `checkChoice` against the values that the schema of `type` lists for the field. */
export function checkEnum(value: string | undefined, field: Field, type: TypeName): boolean {
  return value === undefined || checkChoice(value, field, choicesOf(type, field.key));
}

export function checkEnumOrEmpty(value: string | undefined, field: Field, type: TypeName): boolean {
  return value === '' || checkEnum(value, field, type);
}
