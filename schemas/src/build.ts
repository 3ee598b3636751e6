// The words in which the shapes under kinds/ are written.
import type {
  AnyShape,
  ArrayShape,
  Field,
  MapShape,
  ObjectShape,
  ScalarShape,
  Shape,
} from './shape.js';

export const string: ScalarShape = { type: 'string' };
export const boolean: ScalarShape = { type: 'boolean' };
export const integer: ScalarShape = { type: 'integer' };
export const int32: ScalarShape = { type: 'integer', format: 'int32' };
export const int64: ScalarShape = { type: 'integer', format: 'int64' };
export const dateTime: ScalarShape = { type: 'string', format: 'date-time' };
export const intOrString: ScalarShape = { type: 'int-or-string' };
export const anyValue: AnyShape = { type: 'any' };
export const anyObject: AnyShape = { type: 'any', objectOnly: true };
export const strings: ArrayShape = listOf(string);
export const stringMap: MapShape = mapOf(string);

export function oneOf(...values: string[]): ScalarShape {
  return { type: 'string', enum: values };
}

/** A string that the CRD does not restrict, although only these values mean anything. */
export function usually(...values: string[]): ScalarShape {
  return { type: 'string', suggestions: values };
}

export function listOf(items: Shape): ArrayShape {
  return { type: 'array', items };
}

export function mapOf(values: Shape): MapShape {
  return { type: 'map', values };
}

export type Fields = Readonly<Record<string, Field>>;

/** Its fields are listed on first use: most runs need few shapes, and a clean file needs none. */
export class LazyObject implements ObjectShape {
  readonly type = 'object';
  private listed: ReadonlyMap<string, Field> | undefined;

  constructor(
    readonly name: string,
    readonly owner: ObjectShape['owner'],
    private readonly listFields: () => [string, Field][],
  ) {}

  get fields(): ReadonlyMap<string, Field> {
    return (this.listed ??= new Map(this.listFields()));
  }
}

export function object(name: string, fields: Fields): ObjectShape {
  return new LazyObject(name, 'openyurt', () => Object.entries(fields));
}

type FieldOptions = Omit<Field, 'shape' | 'description'>;

export function optional(shape: Shape, description: string, options?: FieldOptions): Field {
  return { shape, description, ...options };
}

export function required(shape: Shape, description: string, options?: FieldOptions): Field {
  return { shape, description, required: true, ...options };
}
