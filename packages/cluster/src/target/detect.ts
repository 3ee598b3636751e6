import type { LiveObject } from '@yurt-toolkit/core/live';
import { defaultSettings, quote, type Settings } from '@yurt-toolkit/core/model';
import {
  embeddedKinds,
  type Kind,
  type KindDefinition,
  latestRelease,
  newestKubernetes,
  oldestKubernetes,
} from '@yurt-toolkit/schemas';
import { crdLabel } from '@yurt-toolkit/schemas/crds';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import { crdNameOf } from '../api/crd-spec.js';
import { keyOf } from '../api/objects.js';
import { ifReadable } from '../errors/errors.js';
import { findLeases, isAbandoned, isOwnLease, mayRun } from './leases.js';
import { findManagers, isScaledDown, runsKind, type UpstreamManager } from './manager.js';
import { controllerFor } from './selection.js';
import { likeliestRelease, servedDefinitions, servesOnlyNewestSets } from './served.js';

export interface DetectedRuntime {
  /** `auto` when the cluster does not show whose rules apply. */
  readonly openyurt: Settings['openyurt'];
  /** A phrase such as `from the Lease kube-system/yurt-toolkit`. */
  readonly evidence: string;
  /** Why this may be wrong, and what to do about it. */
  readonly doubt?: string;
}

export interface DetectedRuntimes extends DetectedRuntime {
  /** The kinds that another runtime runs than the cluster's main one. */
  readonly exceptions: ReadonlyMap<Kind, DetectedRuntime>;
}

const fromOwnCrd: DetectedRuntime = {
  openyurt: 'embedded',
  evidence: `from the label ${crdLabel} on its CRDs`,
};

/** Finds out whose controller runs each kind. A forbidden read falls through. */
export async function detectRuntimes(client: ClusterClient): Promise<DetectedRuntimes> {
  const [leases, managers, ownCrds, served] = await Promise.all([
    findLeases(client),
    findManagers(client),
    listOwnCrds(client),
    servedDefinitions(client),
  ]);
  const [manager] = managers;
  const installed = manager ? fromManager(manager, served) : fromCrds(ownCrds, served);
  const ownLeases = leases
    .filter(isOwnLease)
    .filter((lease) => installed.openyurt === 'embedded' || !isAbandoned(lease));

  const ours = new Map<Kind, DetectedRuntime>();
  for (const kind of embeddedKinds) {
    // Where both write a kind, OpenYurt's manager still brings its faults.
    if (managers.some((each) => runsKind(each, kind))) continue;
    const lease = ownLeases.find((each) => mayRun(each, controllerFor(kind) ?? ''));
    if (lease) ours.set(kind, fromLease(lease));
    else if (ownCrds?.includes(crdNameOf(kind))) ours.set(kind, fromOwnCrd);
  }
  const own = [...ours.values()].find((runtime) => runtime !== fromOwnCrd);
  const hasTakenOver = ours.size === embeddedKinds.length && managers.every(isScaledDown);
  if (!hasTakenOver && installed.openyurt !== 'embedded') return { ...installed, exceptions: ours };
  return { ...(own ?? (hasTakenOver ? fromOwnCrd : installed)), exceptions: new Map() };
}

function fromLease(lease: LiveObject): DetectedRuntime {
  return { openyurt: 'embedded', evidence: `from the Lease ${keyOf(lease)}` };
}

function fromManager(
  { image, release }: UpstreamManager,
  served: readonly KindDefinition[],
): DetectedRuntime {
  if (release) return { openyurt: release, evidence: `from the image ${image}` };
  const doubt = `The image ${quote(image)} of OpenYurt's manager has no tag that names a known release, so the faults of its release may go unseen. Name the release with --openyurt-version.`;
  // The newest CRDs, and ours, would also fit a release that is yet to come.
  const guess = servesOnlyNewestSets(served) ? undefined : likeliestRelease(served);
  return guess === undefined || guess === latestRelease
    ? { openyurt: 'auto', evidence: "as the release of OpenYurt's manager is unknown", doubt }
    : { openyurt: guess, evidence: 'guessed from the API versions that it serves', doubt };
}

function fromCrds(
  ownCrds: readonly string[] | undefined,
  served: readonly KindDefinition[],
): DetectedRuntime {
  // Beside OpenYurt's CRDs, `install` adds only those that are missing.
  const hasSets = served.some(({ kind }) => kind === 'YurtAppSet');
  const hasOwn = embeddedKinds.some((kind) => ownCrds?.includes(crdNameOf(kind)));
  if (hasOwn && (!hasSets || ownCrds?.includes(crdNameOf('YurtAppSet')))) return fromOwnCrd;
  const openyurt = !ownCrds && servesOnlyNewestSets(served) ? 'embedded' : likeliestRelease(served);
  if (openyurt) return { openyurt, evidence: 'from the API versions that it serves' };
  return { openyurt: 'auto', evidence: 'as it serves no OpenYurt kind' };
}

/** The server's version, or the nearest that the schemas know. */
export async function detectKubernetes(client: ClusterClient): Promise<Settings['kubernetes']> {
  const minor = await client.discovery.kubernetesMinor();
  return Math.min(Math.max(minor, oldestKubernetes), newestKubernetes);
}

/** How a cluster's objects are judged. What looks like a variable in them is plain text. */
export function settingsUnder(
  { openyurt, exceptions }: DetectedRuntimes,
  kubernetes: Settings['kubernetes'],
): Settings {
  const openyurtByKind = Object.fromEntries(
    [...exceptions].map(([kind, runtime]) => [kind, runtime.openyurt]),
  );
  return { ...defaultSettings, openyurt, openyurtByKind, kubernetes, literal: true };
}

/** The names of the CRDs that this product installed, unless RBAC hides them. */
export async function listOwnCrds(client: ClusterClient): Promise<string[] | undefined> {
  const options = { labelSelector: crdLabel, metadataOnly: true };
  const list = await ifReadable(client.list(builtIn.crds, options));
  return list?.map(({ metadata }) => metadata.name);
}
