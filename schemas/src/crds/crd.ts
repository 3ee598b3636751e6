import type { KindDefinition } from '../definition.js';
import { inRange } from '../releases/availability.js';
import { latestRelease, newestKubernetes, type Runtime } from '../releases/versions.js';
import { openApiSchemaOf } from './open-api.js';

/** This product's CRDs look like the latest release's to kubectl. */
function lookalike(runtime: Runtime): Runtime {
  return runtime === 'embedded' ? latestRelease : runtime;
}

export function scopeOf({ namespaced }: KindDefinition): string {
  return namespaced ? 'Namespaced' : 'Cluster';
}

export function namesOf(definition: KindDefinition, runtime: Runtime): object {
  const { kind, plural, shortNames } = definition;
  const categories = Object.entries(definition.categories)
    .filter(([, range]) => inRange(lookalike(runtime), range))
    .map(([category]) => category);
  return {
    kind,
    listKind: `${kind}List`,
    plural,
    singular: kind.toLowerCase(),
    shortNames: [...shortNames],
    ...(categories.length > 0 && { categories }),
  };
}

export function versionOf(
  definition: KindDefinition,
  runtime: Runtime,
  state: { served: boolean; storage: boolean },
): object {
  const columns = definition.columns.flatMap(({ releases = {}, ...column }) =>
    inRange(lookalike(runtime), releases) ? [column] : [],
  );
  const target = { openyurt: runtime, kubernetes: newestKubernetes };
  return {
    name: definition.version,
    ...state,
    subresources: definition.statusSubresource ? { status: {} } : {},
    additionalPrinterColumns: columns,
    schema: { openAPIV3Schema: openApiSchemaOf(definition, target) },
  };
}
