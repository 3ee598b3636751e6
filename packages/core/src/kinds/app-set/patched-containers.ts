import type { Container } from '@yurt-toolkit/schemas';
import {
  isList,
  isObject,
  type Path,
  quote,
  type Report,
  suggest,
  valueAt,
} from '../../model/index.js';
import { containersPath } from '../shared/render/keys.js';
import type { Template } from '../shared/render/resource.js';

/** A merge patch adds a container whose name it does not find, which is right only for a sidecar. */
export function checkPatchedContainers(
  patch: unknown,
  path: Path,
  template: Template,
  report: Report,
): void {
  const items = valueAt(patch, containersPath);
  if (!isList(items) || items.some((item) => valueAt(item, ['$patch']) !== undefined)) return;
  const containers = template.spec.template?.spec?.containers ?? [];
  for (const [index, item] of items.entries()) {
    const meant = isObject(item) ? containerMeantBy(item, containers) : undefined;
    if (meant === undefined) continue;
    report({
      rule: 'unknown-container',
      path: [...path, ...containersPath, index, 'name'],
      message: `The template has no container of this name, so the patch adds one and leaves ${quote(meant)} as it is. To change that one, write ${quote(meant)}.`,
    });
  }
}

function containerMeantBy(
  { name, image, command, args }: Record<string, unknown>,
  containers: readonly Container[],
): string | undefined {
  if (typeof name !== 'string' || typeof image !== 'string' || command || args) return undefined;
  const names = containers.flatMap((container) => container.name ?? []);
  if (names.includes(name)) return undefined;
  const namesake = containers.find((other) => programOf(other.image) === programOf(image));
  return namesake?.name ?? suggest(name, names)?.word;
}

/** The last part of an image's name, which a mirror or another tag leaves the same. */
function programOf(image = ''): string | undefined {
  return image.slice(image.lastIndexOf('/') + 1).split(/[:@]/, 1)[0];
}
