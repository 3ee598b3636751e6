import type { LiveObject } from '@yurt-toolkit/core/live';
import { listAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import { webhookResources } from '../api/built-in.js';
import { resourceOf, servedVersions, usesWebhook } from '../api/crd-spec.js';
import { type ApiResource, isOpenYurtGroup } from '../api/objects.js';
import { ClusterError, hasProblem, isGeneral } from '../errors/errors.js';
import { isOurs, managedByLabel } from '../install/crd.js';
import { type Examination, subjectOfCrd } from './examination.js';
import type { Fault, Problem } from './problem.js';
import { conversionRepair, dropConversionCommand, kubectl, reviveCommand } from './repairs.js';
import { faultsOf } from './webhook-address.js';

/** It judges by what the API server says, and never calls a webhook itself. */
export async function checkWebhooks(examination: Examination): Promise<Problem[]> {
  const { reader, crds } = examination;
  const lists = await Promise.all(
    webhookResources.map((resource) =>
      reader.attempt('Webhook configurations', reader.client.list(resource)),
    ),
  );
  const configurations = lists.flatMap((list) => list ?? []).filter(isOpenYurts);
  const converted = [...(crds?.values() ?? [])].filter(usesWebhook);
  const problems = await Promise.all([
    ...converted.map((crd) => checkConversion(crd, examination)),
    ...configurations.map((configuration) => checkAdmission(configuration, examination)),
  ]);
  return problems.flat();
}

function isOwnConfiguration({ metadata }: LiveObject): boolean {
  return metadata.labels?.[managedByLabel.key] === managedByLabel.value;
}

function isOpenYurts(configuration: LiveObject): boolean {
  const groups = listAt(configuration, ['webhooks'])
    .flatMap((webhook) => listAt(webhook, ['rules']))
    .flatMap((rule) => listAt(rule, ['apiGroups']));
  return (
    configuration.metadata.name.startsWith('yurt-manager-') ||
    groups.some((group) => isOpenYurtGroup(String(group)))
  );
}

async function checkAdmission(
  configuration: LiveObject,
  examination: Examination,
): Promise<Problem[]> {
  const { reader, upstream } = examination;
  const webhooks = listAt(configuration, ['webhooks']);
  const addresses = webhooks.map((webhook) => valueAt(webhook, ['clientConfig']));
  // Its entries differ in little but their paths, and so share their faults.
  const distinct = new Map(addresses.map((address) => [sharedPart(address), address]));
  const faults = await Promise.all([...distinct.values()].map((each) => faultsOf(each, reader)));
  const subject = `${configuration.kind} ${configuration.metadata.name}`;
  const repair = isOwnConfiguration(configuration)
    ? dropConversionCommand
    : (reviveCommand(upstream) ?? kubectl('delete', configuration));
  const blocking = webhooks.filter((webhook) => textAt(webhook, ['failurePolicy']) !== 'Ignore');
  const harm =
    blocking.length > 0
      ? 'Writes that it must admit fail with "failed calling webhook".'
      : 'Writes are admitted unchecked.';
  const found = faults
    .flat()
    .map(({ id, message }) => ({ id, message: `Its webhook ${message} ${harm}` }));
  const atUrls = blocking.filter((webhook) => valueAt(webhook, ['clientConfig', 'url']));
  const all = found.length > 0 ? found : await tryAdmission(atUrls, subject, examination);
  return all.map(({ id, message }) => ({ id, subject, message, repair }));
}

/** A URL has no Service to look at, so the API server is asked for a dry run of an empty update. */
async function tryAdmission(
  webhooks: readonly unknown[],
  subject: string,
  { reader, crds, objects }: Examination,
): Promise<Fault[]> {
  if (webhooks.length === 0) return [];
  const plurals = webhooks
    .flatMap((webhook) => listAt(webhook, ['rules']))
    .flatMap((rule) => listAt(rule, ['resources']));
  const resourceFor = ({ kind }: LiveObject): ApiResource => resourceOf(crds?.get(kind));
  const sample = objects.find(
    (object) =>
      crds?.has(object.kind) &&
      ['*', resourceFor(object).plural].some((name) => plurals.includes(name)),
  );
  if (sample === undefined) {
    const reason = 'There is no object to try its webhook on. Create one, and run this again.';
    reader.skip(subject, reason);
    return [];
  }
  try {
    const trial = { dryRun: true, retries: 0 };
    await reader.client.patch(resourceFor(sample), sample.metadata, {}, trial);
  } catch (error) {
    if (!(error instanceof ClusterError) || isGeneral(error)) throw error;
    if (hasProblem(error, 'admission-webhook')) {
      const isIts = webhooks.some((webhook) =>
        error.message.includes(`"${textAt(webhook, ['name']) ?? ''}"`),
      );
      if (isIts) return [{ id: 'admission-failing', message: withoutAdvice(error) }];
    }
    if (!hasProblem(error, 'invalid')) reader.skip(subject, withoutAdvice(error));
  }
  return [];
}

/** The client's message goes on to recommend this very command. */
function withoutAdvice({ message }: ClusterError): string {
  return message.replace(/; "kubectl yurt doctor".*/, '.');
}

function sharedPart(address: unknown): string {
  const paths = [['service', 'namespace'], ['service', 'name'], ['caBundle']];
  return paths.map((path) => textAt(address, path)).join('/');
}

async function checkConversion(crd: LiveObject, examination: Examination): Promise<Problem[]> {
  const { reader, settings, upstream } = examination;
  const { kind } = resourceOf(crd);
  const address = valueAt(crd, ['spec', 'conversion', 'webhook', 'clientConfig']);
  const found = (await faultsOf(address, reader)).map(({ id, message }) => ({
    id,
    message: `Its conversion webhook ${message} Objects can be read only in the version that they are stored in.`,
  }));
  const faults = found.length > 0 ? found : await tryConversion(crd, examination);
  const subject = subjectOfCrd(kind);
  // Deleting the CRD would end the errors too, along with every object.
  const repair = isOurs(crd)
    ? dropConversionCommand
    : (reviveCommand(upstream) ?? conversionRepair(kind, settings.openyurt));
  return faults.map(({ id, message }) => ({ id, subject, message, repair }));
}

/** Has the API server convert one object to each served version. */
async function tryConversion(crd: LiveObject, { reader }: Examination): Promise<Fault[]> {
  const { client } = reader;
  try {
    const [sample] = await client.list(resourceOf(crd), { metadataOnly: true });
    if (sample === undefined) return [];
    for (const version of servedVersions(crd)) {
      await client.get(resourceOf(crd, version), sample.metadata, { retries: 0 });
    }
  } catch (error) {
    if (!(error instanceof ClusterError) || isGeneral(error)) throw error;
    if (hasProblem(error, 'forbidden')) reader.skip(resourceOf(crd).plural, error.message);
    const message = withoutAdvice(error);
    if (hasProblem(error, 'conversion-webhook')) return [{ id: 'conversion-failing', message }];
  }
  return [];
}
