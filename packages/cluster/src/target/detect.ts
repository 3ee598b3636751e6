import type { Settings } from '@yurt-toolkit/core/model';
import { newestKubernetes, oldestKubernetes } from '@yurt-toolkit/schemas';
import { crdLabel } from '@yurt-toolkit/schemas/crds';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { LiveObject } from '../api/objects.js';
import { textAt } from '../api/read.js';
import { ifReadable } from '../errors/errors.js';
import { leasesNamed } from './leases.js';
import { findManager } from './manager.js';
import { likeliestRelease, servedDefinitions, servesOnlyNewestSets } from './served.js';

/** The Lease that the embedded controller holds. */
export const leaseName = 'yurt-toolkit';

/** Nothing deletes a Lease, so one this old may be from before OpenYurt's manager came back. */
const abandonedMilliseconds = 10 * 60_000;

export interface DetectedRuntime {
  /** `auto` when the cluster has no trace of OpenYurt. */
  readonly openyurt: Settings['openyurt'];
  /** A phrase such as `from the Lease kube-system/yurt-toolkit`. */
  readonly evidence: string;
}

/** Finds out whose controller runs a cluster's resources. A forbidden read falls through. */
export async function detectRuntime(client: ClusterClient): Promise<DetectedRuntime> {
  const [leases, manager, ownCrds, served] = await Promise.all([
    leasesNamed(client, leaseName),
    findManager(client),
    listOwnCrds(client),
    servedDefinitions(client),
  ]);
  const lease = leases.find((candidate) => manager === undefined || !isAbandoned(candidate));
  if (lease) {
    const { namespace = '', name } = lease.metadata;
    return { openyurt: 'embedded', evidence: `from the Lease ${namespace}/${name}` };
  }
  if (manager?.release) {
    return { openyurt: manager.release, evidence: `from the image ${manager.image}` };
  }
  if (ownCrds?.length) {
    return { openyurt: 'embedded', evidence: `from the label ${crdLabel} on its CRDs` };
  }
  const openyurt = !ownCrds && servesOnlyNewestSets(served) ? 'embedded' : likeliestRelease(served);
  if (openyurt) return { openyurt, evidence: 'from the API versions that it serves' };
  return { openyurt: 'auto', evidence: 'as it serves no OpenYurt kind' };
}

/** The server's version, or the nearest that the schemas know. */
export async function detectKubernetes(client: ClusterClient): Promise<Settings['kubernetes']> {
  const minor = await client.discovery.kubernetesMinor();
  return Math.min(Math.max(minor, oldestKubernetes), newestKubernetes);
}

/** The names of the CRDs that this product installed, unless RBAC hides them. */
export async function listOwnCrds(client: ClusterClient): Promise<string[] | undefined> {
  const options = { labelSelector: crdLabel, metadataOnly: true };
  const list = await ifReadable(client.list(builtIn.crds, options));
  return list?.items.map(({ metadata }) => metadata.name);
}

function isAbandoned(lease: LiveObject): boolean {
  const renewed = Date.parse(textAt(lease, ['spec', 'renewTime']) ?? '');
  return Date.now() - renewed > abandonedMilliseconds;
}
