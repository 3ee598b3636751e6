import type { Resource } from '@yurt-toolkit/schemas';
import { isObject, ownValue, type Settings, valueAt } from '../../../model/index.js';

export const frameworkName = 'platformadmin-framework';

/** The names that OpenYurt's PlatformAdmin controller uses, and two annotations of our own. */
export const edgexKeys = {
  /** `Framework`, `Configmap`, `Service`, or `Deployment` on a YurtAppSet. */
  generateLabel: 'iot.openyurt.io/generate',
  adminFinalizer: 'iot.openyurt.io',
  frameworkFinalizer: 'kubernetes.io/platformadmin-framework',
  /** On the framework: the edition that its entries describe. */
  editionAnnotation: 'yurt-toolkit/edgex-edition',
  /** On a PlatformAdmin, whose status has no field for it. */
  observedAnnotation: 'yurt-toolkit/observed-generation',
} as const;

/** The annotations in which a v1alpha2 PlatformAdmin holds further components. */
export const additionsKeys = {
  deployment: 'AdditionalDeployments',
  service: 'AdditionalServices',
} as const;

/** Whether a YurtAppSet was made for a PlatformAdmin. */
export function isComponentSet({ kind, metadata }: Resource): boolean {
  return kind === 'YurtAppSet' && ownValue(metadata.labels, edgexKeys.generateLabel) !== undefined;
}

export function isFramework(object: unknown): boolean {
  const name = valueAt(object, ['metadata', 'name']);
  return name === frameworkName && valueAt(object, ['kind']) === 'ConfigMap';
}

interface Analysed {
  readonly settings: Settings;
  readonly objects: readonly { readonly value: unknown }[];
}

/** The framework ConfigMaps in analysed documents, each in the namespace that it would go to. */
export function frameworksAmong(documents: readonly Analysed[]): unknown[] {
  return documents.flatMap(({ objects, settings: { namespace } }) =>
    objects.flatMap(({ value }) =>
      isFramework(value) && isObject(value) && isObject(value.metadata)
        ? [{ ...value, metadata: { namespace, ...value.metadata } }]
        : [],
    ),
  );
}
