import {
  type ArrayShape,
  findDefinition,
  findKubernetesKind,
  type KindDefinition,
  kubernetesShape,
  type ObjectShape,
  type Shape,
} from '@yurt-toolkit/schemas';
import { indentOf, type Line } from './outline.js';

export const anything: Shape = { type: 'any' };
/** Stands for the shape that an object's own `apiVersion` and `kind` select. */
export const anyResource: Shape = { type: 'any' };

const resources: ArrayShape = { type: 'array', items: anyResource };
const listShape: ObjectShape = {
  type: 'object',
  name: 'List',
  owner: 'kubernetes',
  fields: new Map<string, { shape: Shape }>([
    ['apiVersion', { shape: { type: 'string' } }],
    ['kind', { shape: { type: 'string' } }],
    ['metadata', { shape: anything }],
    ['items', { shape: resources }],
  ]),
};

export interface ResourceSchema {
  readonly shape: ObjectShape;
  readonly definition?: KindDefinition;
  /** The fields that its unknown keys were taken for, since trials ask again and again. */
  readonly typos: Map<string, string | undefined>;
}

/** The schema of the document, or of the item of a `List`, that starts on a line. */
export function resourceSchema(lines: readonly Line[], first: number): ResourceSchema | undefined {
  const column = first === 0 ? 0 : (lines[first]?.column ?? 0);
  // Either line may be the mis-indented one, so the shallowest of its name counts.
  const shallowest: { apiVersion?: Line; kind?: Line } = {};
  for (let index = first; index < lines.length; index++) {
    const line = lines[index];
    if (line === undefined) break;
    if (index > first && line.dashes.length > 0 && indentOf(line) < column) break;
    if (line.key !== 'apiVersion' && line.key !== 'kind') continue;
    if (line.column < (shallowest[line.key]?.column ?? Infinity)) shallowest[line.key] = line;
  }
  const kind = wordOf(shallowest.kind);
  if (kind.endsWith('List')) return { shape: listShape, typos: new Map() };
  const definition = findDefinition(wordOf(shallowest.apiVersion), kind);
  if (definition) return { shape: definition.shape, definition, typos: new Map() };
  const type = findKubernetesKind(wordOf(shallowest.apiVersion), kind)?.type;
  // The messages quote lines, which in a Secret may be its values.
  return type && type !== 'Secret' ? { shape: kubernetesShape(type), typos: new Map() } : undefined;
}

function wordOf(line: Line | undefined): string {
  return /[\w./-]+/.exec(line?.value ?? '')?.[0] ?? '';
}

const vocabularies = new WeakMap<ObjectShape, ReadonlySet<string>>();

/** Whether a key is the name of a field anywhere in a resource. */
export function isFieldName(key: string, { shape }: { readonly shape: ObjectShape }): boolean {
  let vocabulary = vocabularies.get(shape);
  if (vocabulary === undefined) {
    const objects = new Set<ObjectShape>();
    collectObjects(shape, objects);
    vocabulary = new Set([...objects].flatMap((object) => [...object.fields.keys()]));
    vocabularies.set(shape, vocabulary);
  }
  return vocabulary.has(key);
}

function collectObjects(shape: Shape, objects: Set<ObjectShape>): void {
  if (shape.type === 'array') collectObjects(shape.items, objects);
  if (shape.type === 'map') collectObjects(shape.values, objects);
  if (shape.type !== 'object' || objects.has(shape)) return;
  objects.add(shape);
  for (const field of shape.fields.values()) collectObjects(field.shape, objects);
}

const expectations = new WeakMap<ObjectShape, readonly string[]>();

/** The fields whose absence suggests that a line has strayed from an object. */
export function expectedFields(shape: ObjectShape): readonly string[] {
  let expected = expectations.get(shape);
  if (expected === undefined) {
    const required = [...shape.fields].filter(([, field]) => field.required === true);
    const names = required.map(([name]) => name);
    // Kubernetes' schema leaves the image optional, though no pod runs without one.
    expected = shape.name === 'Container' ? [...names, 'image'] : names;
    expectations.set(shape, expected);
  }
  return expected;
}

/** Whether a key belongs one level down, as a probe's `command` does under `exec`. */
export function isFieldOfChild(key: string, shape: Shape | undefined): boolean {
  if (shape?.type !== 'object') return false;
  return [...shape.fields.values()].some(
    (field) => field.shape.type === 'object' && field.shape.fields.has(key),
  );
}
