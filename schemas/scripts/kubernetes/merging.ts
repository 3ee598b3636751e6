import type { OpenApiDefinitions, OpenApiSchema } from './servers.js';

const referencePrefix = '#/definitions/';

export function referenceTo(name: string): OpenApiSchema {
  return { $ref: referencePrefix + name };
}

/** Cuts definitions down to the lists that a strategic merge patch merges, and the ways to them. */
export function mergingOnly(definitions: OpenApiDefinitions): OpenApiDefinitions {
  const kept = new Map<string, OpenApiSchema | undefined>();

  function keepsType(name: string): boolean {
    if (!kept.has(name)) {
      // A type that holds itself must end the walk.
      kept.set(name, undefined);
      kept.set(name, cutType(definitions[name] ?? {}));
    }
    return kept.get(name) !== undefined;
  }

  function cutType(type: OpenApiSchema): OpenApiSchema | undefined {
    const fields = Object.entries(type.properties ?? {}).flatMap(([key, field]) => {
      const cut = key === 'status' ? undefined : cutField(field);
      return cut ? [[key, cut] as const] : [];
    });
    if (fields.length === 0) return undefined;
    return {
      'x-kubernetes-group-version-kind': type['x-kubernetes-group-version-kind'],
      type: 'object',
      properties: Object.fromEntries(fields),
    };
  }

  function cutField(field: OpenApiSchema): OpenApiSchema | undefined {
    if (field.$ref !== undefined) {
      const name = field.$ref.slice(referencePrefix.length);
      return keepsType(name) ? referenceTo(name) : undefined;
    }
    // Any other list is replaced whole, whatever its items hold.
    if (!field.items || !field['x-kubernetes-patch-strategy']?.includes('merge')) return undefined;
    return {
      type: 'array',
      items: cutField(field.items) ?? { type: field.items.type ?? 'object' },
      'x-kubernetes-patch-strategy': field['x-kubernetes-patch-strategy'],
      'x-kubernetes-patch-merge-key': field['x-kubernetes-patch-merge-key'],
      'x-kubernetes-list-map-keys': field['x-kubernetes-list-map-keys'],
    };
  }

  for (const [name, type] of Object.entries(definitions)) {
    if (type['x-kubernetes-group-version-kind']) keepsType(name);
  }
  const types = [...kept].flatMap(([name, type]) => (type ? [[name, type] as const] : []));
  return Object.fromEntries(types.sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** One entry a line, so that a change reads well in a diff. */
export function formatDefinitions(definitions: Readonly<Record<string, object>>): string {
  const lines = Object.entries(definitions).map(
    ([name, definition]) => `  ${JSON.stringify(name)}: ${JSON.stringify(definition)}`,
  );
  return `{\n${lines.join(',\n')}\n}`;
}
