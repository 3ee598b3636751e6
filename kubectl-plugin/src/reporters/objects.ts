import { toYaml } from '@yurt-toolkit/core/yaml';
import type { ObjectFormat } from '../definitions/options.js';
import { print } from '../terminal/index.js';
import { toJson } from './json-list.js';

/** Prints Kubernetes objects: as YAML documents, or as one JSON `List` however many there are. */
export async function printObjects(
  objects: readonly object[],
  format: ObjectFormat,
): Promise<void> {
  if (format === 'json') return print(toJson({ apiVersion: 'v1', kind: 'List', items: objects }));
  for (const [index, object] of objects.entries()) {
    await print((index === 0 ? '' : '---\n') + toYaml(object));
  }
}
