import type { KindDefinition } from '../definition.js';
import { definitionsOf, embeddedKinds } from '../kinds/index.js';
import { namesOf, scopeOf, versionOf } from './crd.js';

/** Marks a CRD as this product's own. Its value is `crdFormat`. */
export const crdLabel = 'yurt-toolkit/crd';

/** Raise it when an installed CRD must be upgraded before the controller can run against it. */
const crdFormat = '1';

export interface CustomResourceDefinition {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly labels: Record<string, string> };
  readonly spec: object;
}

/** This product's own CRDs. They serve one version each, and so need no webhook. */
export function buildCrds(): CustomResourceDefinition[] {
  return embeddedKinds.flatMap((kind) => definitionsOf(kind).slice(-1)).map(buildCrd);
}

/** The CRD of RolloutPlans, which can stand beside OpenYurt's CRDs as well as ours. */
export function buildPlanCrds(): CustomResourceDefinition[] {
  return definitionsOf('RolloutPlan').slice(-1).map(buildCrd);
}

function buildCrd(newest: KindDefinition): CustomResourceDefinition {
  // Older versions are listed too, since `status.storedVersions` may name them.
  const versions = definitionsOf(newest.kind).map((definition) => {
    const isNewest = definition === newest;
    return versionOf(definition, 'embedded', { served: isNewest, storage: isNewest });
  });
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${newest.plural}.${newest.group}`, labels: { [crdLabel]: crdFormat } },
    spec: {
      group: newest.group,
      names: namesOf(newest, 'embedded'),
      scope: scopeOf(newest),
      conversion: { strategy: 'None' },
      versions,
    },
  };
}
