import { childShape, resolvePointer } from '@yurt-toolkit/core/kubernetes';
import type { Path } from '@yurt-toolkit/core/model';
import { kubernetesShape, type ObjectShape, type Shape } from '@yurt-toolkit/schemas';
import type { WrittenObject } from './written-object.js';

/** The shape of the value at a path. Inside a patch, it is that of what the patch changes. */
export function shapeAt(object: WrittenObject, path: Path): Shape | undefined {
  let shape: Shape | undefined = object.schema?.definition.shape;
  for (const [depth, step] of path.entries()) {
    const parent: Shape | undefined = shape;
    if ((parent?.type === 'array') !== (typeof step === 'number')) return undefined;
    shape = childShape(parent, step);
    if (shape?.type === 'any' && parent?.type === 'object') {
      shape = patchedShape(object, parent, path.slice(0, depth)) ?? shape;
    }
  }
  return shape;
}

export function isMap({ type }: Shape): boolean {
  return type === 'object' || type === 'map';
}

export function isJsonPatch(shape: Shape | undefined): boolean {
  return shape?.type === 'object' && ['TweakPatch', 'OverriderPatch'].includes(shape.name);
}

/** What a resource's patches apply to. An overrider, which has no template, changes Deployments. */
export function workloadShape(object: WrittenObject): ObjectShape {
  return kubernetesShape(object.template?.kind ?? 'Deployment');
}

function patchedShape(object: WrittenObject, holder: ObjectShape, path: Path): Shape | undefined {
  if (holder.name === 'TopologyPool') return workloadShape(object);
  const pointer = isJsonPatch(holder) ? object.textAt([...path, 'path']) : undefined;
  if (pointer === undefined || object.schema === undefined) return undefined;
  const resolved = resolvePointer(pointer, workloadShape(object), object.schema.target);
  return 'shape' in resolved ? resolved.shape : undefined;
}
