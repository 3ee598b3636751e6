import { toYaml } from '@yurt-toolkit/core/yaml';
import type { ObjectFormat } from '../definitions/options.js';
import { sanitizeLines, print } from '../terminal/index.js';

/** Prints Kubernetes objects: as YAML documents, or as one JSON `List` however many there are. */
export async function printObjects(
  objects: readonly object[],
  format: ObjectFormat,
): Promise<void> {
  if (format === 'json') {
    const list = { apiVersion: 'v1', kind: 'List', items: objects };
    await print(`${sanitizeLines(JSON.stringify(list, null, 2))}\n`);
    return;
  }
  for (const [index, object] of objects.entries()) {
    await print((index === 0 ? '' : '---\n') + toYaml(object));
  }
}
