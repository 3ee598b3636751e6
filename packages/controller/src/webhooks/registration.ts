import {
  type ApiResource,
  backupNamedBy,
  builtIn,
  isOurs,
  managedByLabel,
} from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { deepEqual, isObject, listAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import { definitionsOf, type Kind } from '@yurt-toolkit/schemas';
import type { ControllerDefinition } from '../runtime/controller.js';
import type { StoredKind } from '../runtime/crds.js';
import type { WebhookSettings } from './settings.js';

export const configurationName = 'yurt-toolkit';
export const paths = { mutate: '/mutate', validate: '/validate', convert: '/convert' } as const;

export interface Configuration {
  readonly resource: ApiResource;
  readonly webhook: Readonly<Record<string, unknown>>;
}

/** The mutating configuration and then the validating one. */
export function configurationsFor(
  controllers: readonly ControllerDefinition[],
  { addressOf, failurePolicy }: WebhookSettings,
  caBundle: string,
): Configuration[] {
  const kinds = admittedKinds(controllers);
  const webhook = (purpose: 'mutate' | 'validate'): Configuration['webhook'] => ({
    name: `${purpose}.yurt-toolkit.openyurt.io`,
    clientConfig: { ...addressOf(paths[purpose]), caBundle },
    rules: kinds.flatMap((kind) => rulesFor(kind, purpose === 'validate' && kind === 'NodePool')),
    failurePolicy,
    sideEffects: 'None',
    timeoutSeconds: 10,
    admissionReviewVersions: ['v1', 'v1beta1'],
  });
  return [
    { resource: builtIn.mutatingWebhooks, webhook: webhook('mutate') },
    { resource: builtIn.validatingWebhooks, webhook: webhook('validate') },
  ];
}

/** The kind that each controller runs, and overriders if any honours them. */
function admittedKinds(controllers: readonly ControllerDefinition[]): Kind[] {
  const overrider = 'YurtAppOverrider';
  const own = controllers.flatMap(({ kinds }) => kinds.slice(0, 1));
  const isHonoured = controllers.some(({ optionalKinds }) => optionalKinds?.includes(overrider));
  return isHonoured ? [...own, overrider] : own;
}

function rulesFor(kind: Kind, guardsDeletion: boolean): object[] {
  return definitionsOf(kind)
    .slice(-1)
    .map(({ group, plural }) => ({
      apiGroups: [group],
      apiVersions: ['*'],
      resources: [plural],
      operations: ['CREATE', 'UPDATE', ...(guardsDeletion ? ['DELETE'] : [])],
      scope: '*',
    }));
}

/**
 * The configuration to write, if it is not so already. Fields that we do not set are kept: the
 * server defaults them, and some platforms keep a namespaceSelector of their own there.
 */
export function nextConfiguration(
  { resource: { apiVersion, kind }, webhook }: Configuration,
  live: LiveObject | undefined,
): { readonly metadata: { readonly name: string } } | undefined {
  const present = listAt(live, ['webhooks']).find(
    (each) => textAt(each, ['name']) === webhook.name,
  );
  const labels = { ...live?.metadata.labels, [managedByLabel.key]: managedByLabel.value };
  const next = {
    apiVersion,
    kind,
    metadata: { ...live?.metadata, name: configurationName, labels },
    webhooks: [{ ...(isObject(present) && present), ...webhook }],
  };
  return deepEqual(next, live) ? undefined : next;
}

/** The JSON patch that makes a CRD of ours convert and serve every version. It may be empty. */
export function conversionPatch(
  { crd, definition }: StoredKind,
  { addressOf }: WebhookSettings,
  caBundle: string,
): object[] {
  const known = definitionsOf(definition.kind).map(({ version }) => version);
  if (!isOurs(crd) || backupNamedBy(crd) !== undefined) return [];

  const changes: object[] = listAt(crd, ['spec', 'versions']).flatMap((version, index) =>
    known.includes(textAt(version, ['name']) ?? '') && valueAt(version, ['served']) !== true
      ? [{ op: 'add', path: `/spec/versions/${index}/served`, value: true }]
      : [],
  );
  const clientConfig = { ...addressOf(paths.convert), caBundle };
  const value = {
    strategy: 'Webhook',
    webhook: { conversionReviewVersions: ['v1'], clientConfig },
  };
  if (!deepEqual(valueAt(crd, ['spec', 'conversion']), value)) {
    changes.push({ op: 'add', path: '/spec/conversion', value });
  }
  return changes;
}
