import { definitions } from '../../src/kinds/index.js';
import { kubernetesShape, kubernetesTypeNames } from '../../src/kubernetes.js';
import type { Field, ObjectShape, Shape } from '../../src/shape.js';
import { objectsUnder } from './objects.js';

function union(values: readonly string[]): string {
  return values.map((value) => `'${value}'`).join(' | ');
}

/** Only a CRD's enums are enforced; Go reads any string into one of Kubernetes'. */
function typeOf(shape: Shape, owner: ObjectShape['owner']): string {
  switch (shape.type) {
    case 'object':
      return shape.name;
    case 'array':
      return `Array<${typeOf(shape.items, owner)}>`;
    case 'map':
      return `Record<string, ${typeOf(shape.values, owner)}>`;
    case 'any':
      return shape.objectOnly ? 'Record<string, unknown>' : 'unknown';
    case 'string':
      return shape.enum && owner === 'openyurt' ? union(shape.enum) : 'string';
    case 'integer':
    case 'number':
      return 'number';
    case 'boolean':
      return 'boolean';
    case 'int-or-string':
      return 'IntOrString';
    case 'quantity':
      return 'Quantity';
  }
}

function comment(text: string | undefined, indent = ''): string {
  return text === undefined ? '' : `${indent}/** ${text.replaceAll('*/', '*\\/')} */\n`;
}

function property(name: string, field: Field, owner: ObjectShape['owner']): string {
  const mark = owner === 'openyurt' && field.required === true ? '' : '?';
  return `${comment(field.description, '  ')}  ${name}${mark}: ${typeOf(field.shape, owner)};\n`;
}

/** Aliases, because an interface cannot be passed where any JSON object is wanted. */
function declaration(shape: ObjectShape): string {
  const description = definitions.find((definition) => definition.shape === shape)?.description;
  const properties = [...shape.fields].map(([name, field]) => property(name, field, shape.owner));
  return `${comment(description)}export type ${shape.name} = {\n${properties.join('')}};\n`;
}

export function typesSource(): string {
  const kubernetesNames = new Set<string>(kubernetesTypeNames());
  const openYurtShapes = objectsUnder(definitions.map(({ shape }) => shape)).filter(
    ({ name }) => !kubernetesNames.has(name),
  );
  const kinds = new Set(definitions.map(({ kind }) => kind));
  return [
    `export type Kind = ${union([...kinds])};\n`,
    `export type Resource = ${definitions.map(({ shape }) => shape.name).join(' | ')};\n`,
    'export type ResourceOfKind<K extends Kind> = Extract<Resource, { kind: K }>;\n',
    'export type Quantity = string | number;\n',
    'export type IntOrString = string | number;\n',
    ...openYurtShapes.map(declaration),
    ...kubernetesTypeNames().map(kubernetesShape).map(declaration),
  ].join('\n');
}
