/* eslint-disable @typescript-eslint/no-explicit-any -- tests reach into any object */
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import type { TestCluster } from './cluster.js';
import { until } from './until.js';

export const crdsPath = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** Our CRDs as the controller leaves them once it has registered its conversion webhook. */
export function convertingCrds(clientConfig: object): any[] {
  const webhook = { conversionReviewVersions: ['v1'], clientConfig };
  return buildCrds().map((crd: any) => {
    for (const version of crd.spec.versions) version.served = true;
    if (crd.spec.versions.length > 1) crd.spec.conversion = { strategy: 'Webhook', webhook };
    return crd;
  });
}

/** Applies CRDs server-side, and waits until they are served. */
export async function installCrds(cluster: TestCluster, crds: readonly any[]): Promise<void> {
  for (const crd of crds) {
    const path = `${crdsPath}/${crd.metadata.name}?fieldManager=kubectl&force=true`;
    const { status, body } = await cluster.request(
      'PATCH',
      path,
      crd,
      'application/apply-patch+yaml',
    );
    if (status >= 300) throw new Error(`${crd.metadata.name}: ${body.message}`);
  }
  await untilCrdsServed(cluster);
}

/** Waits until every CRD takes new objects, with no delay. */
export async function untilCrdsServed(cluster: TestCluster): Promise<void> {
  await until('the CRDs are served', async () => {
    const { items } = (await cluster.request('GET', crdsPath)).body;
    const verdicts = await Promise.all(
      items.map(async (crd) => (await backdate(cluster, crd)) && isDiscoverable(cluster, crd)),
    );
    return verdicts.every(Boolean);
  });
}

/** The server holds each create for 2 s while a CRD was established less than 5 s ago. */
async function backdate(cluster: TestCluster, { metadata, status }: any): Promise<boolean> {
  const established = status.conditions?.find(({ type }) => type === 'Established');
  if (established?.status !== 'True') return false;
  if (Date.now() - Date.parse(established.lastTransitionTime) > 5000) return true;
  established.lastTransitionTime = new Date(Date.now() - 6000).toISOString();
  const patch = {
    metadata: { resourceVersion: metadata.resourceVersion },
    status: { conditions: status.conditions },
  };
  const answer = await cluster.request('PATCH', `${crdsPath}/${metadata.name}/status`, patch);
  return answer.status === 200;
}

async function isDiscoverable(cluster: TestCluster, { spec }: any): Promise<boolean> {
  const { groups } = (await cluster.request('GET', '/apis')).body;
  const listed = groups.find(({ name }) => name === spec.group)?.versions ?? [];
  for (const { name: version, served } of spec.versions) {
    const { body } = await cluster.request('GET', `/apis/${spec.group}/${version}`);
    const isOffered =
      listed.some((each) => each.version === version) &&
      (body.resources ?? []).some(({ name }) => name === spec.names.plural);
    if (isOffered !== served) return false;
  }
  return true;
}
