import type { KindDefinition, PrinterColumn } from '../definition.js';
import { inRange } from '../releases/availability.js';
import { latestRelease, newestKubernetes, type Runtime } from '../releases/versions.js';
import { type OpenApiSchema, openApiSchemaOf } from './open-api.js';

export interface CrdNames {
  kind: string;
  listKind: string;
  plural: string;
  singular: string;
  shortNames: string[];
  categories?: string[];
}

export interface CrdVersion {
  name: string;
  served: boolean;
  storage: boolean;
  subresources: { status?: Record<string, never> };
  additionalPrinterColumns: Omit<PrinterColumn, 'releases'>[];
  schema: { openAPIV3Schema: OpenApiSchema };
}

export function scopeOf({ namespaced }: KindDefinition): 'Namespaced' | 'Cluster' {
  return namespaced ? 'Namespaced' : 'Cluster';
}

/** This product's CRDs look like the latest release's to kubectl. */
function lookalike(runtime: Runtime): Runtime {
  return runtime === 'embedded' ? latestRelease : runtime;
}

export function namesOf(definition: KindDefinition, runtime: Runtime): CrdNames {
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
  state: Pick<CrdVersion, 'served' | 'storage'>,
): CrdVersion {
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
