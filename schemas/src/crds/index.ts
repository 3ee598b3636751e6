import type { KindDefinition } from '../definition.js';
import type { Kind } from '../generated/types.js';
import { definitions, definitionsOf } from '../kinds/index.js';
import { type CrdNames, type CrdVersion, namesOf, scopeOf, versionOf } from './crd.js';

/** Marks a CRD as this product's own. Its value is `crdFormat`. */
export const crdLabel = 'yurt-toolkit/crd';

/** Raise it when an installed CRD must be upgraded before the controller can run against it. */
const crdFormat = '1';

/** Where the API server finds the conversion webhook: a `url` or a `service`, path included. */
export interface ConversionAddress {
  url?: string;
  service?: { namespace: string; name: string; path: string; port?: number };
  /** The PEM of the webhook's CA, in base64. */
  caBundle?: string;
}

export interface CrdOptions {
  /** Older versions are always listed, since `status.storedVersions` may name them. */
  readonly serveAllVersions?: boolean;
  /** Without it, the server converts by changing `apiVersion` and pruning what does not fit. */
  readonly conversion?: ConversionAddress;
}

type Conversion =
  | { strategy: 'None' }
  | {
      strategy: 'Webhook';
      webhook: { conversionReviewVersions: string[]; clientConfig: ConversionAddress };
    };

export interface CustomResourceDefinition {
  apiVersion: 'apiextensions.k8s.io/v1';
  kind: 'CustomResourceDefinition';
  metadata: { name: string; labels: Record<string, string> };
  spec: {
    group: string;
    names: CrdNames;
    scope: 'Namespaced' | 'Cluster';
    conversion: Conversion;
    /** Oldest first. The last one is stored. */
    versions: CrdVersion[];
  };
}

/** The controller also honours YurtAppOverriders, but only where OpenYurt's CRD remains. */
const installedKinds: readonly Kind[] = [
  'NodePool',
  'YurtAppSet',
  'YurtAppDaemon',
  'PlatformAdmin',
];

/** This product's own CRDs. By default they serve one version each, and so need no webhook. */
export function buildCrds(options: CrdOptions = {}): CustomResourceDefinition[] {
  return installedKinds
    .flatMap((kind) => definitions.findLast((definition) => definition.kind === kind) ?? [])
    .map((newest) => buildCrd(newest, options));
}

function buildCrd(newest: KindDefinition, options: CrdOptions): CustomResourceDefinition {
  const versions = definitionsOf(newest.kind).map((definition) => {
    const storage = definition === newest;
    return versionOf(definition, 'embedded', {
      served: storage || options.serveAllVersions === true,
      storage,
    });
  });
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${newest.plural}.${newest.group}`, labels: { [crdLabel]: crdFormat } },
    spec: {
      group: newest.group,
      names: namesOf(newest, 'embedded'),
      scope: scopeOf(newest),
      conversion: conversionTo(versions.length > 1 ? options.conversion : undefined),
      versions,
    },
  };
}

function conversionTo(clientConfig: ConversionAddress | undefined): Conversion {
  if (clientConfig === undefined) return { strategy: 'None' };
  return { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } };
}
