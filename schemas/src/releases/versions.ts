/** OpenYurt's releases, oldest first. */
export const releases = ['0.6', '1.3', '1.4', '1.5', '1.6', '1.7'] as const;
export type Release = (typeof releases)[number];
export const latestRelease: Release = '1.7';

/** A release stands for its last patch. An earlier one is named here if it behaves differently. */
export type EarlierPatch = '1.6.0';

/** What admits and runs a resource: one of OpenYurt's releases, or this product's controller. */
export type Runtime = Release | EarlierPatch | 'embedded';
export const runtimes: readonly Runtime[] = [
  ...releases.flatMap((release): Runtime[] => (release === '1.6' ? ['1.6.0', release] : [release])),
  'embedded',
];

/** The patches of a release have the same kinds and fields. Any other value stays as it is. */
export function releaseOf<T extends string>(runtime: T | EarlierPatch): T | Release {
  return runtime === '1.6.0' ? '1.6' : runtime;
}

/** The runtime that a version such as `1.6`, `v1.6.1` or `1.6.0-rc1` names. */
export function releaseNamed(version: string): Release | EarlierPatch | undefined {
  const [, minor, patch = ''] = /^v?(\d+\.\d+)(\.\d+)?/.exec(version) ?? [];
  return `${minor ?? ''}${patch}` === '1.6.0' ? '1.6.0' : releases.find((each) => each === minor);
}

/** The minor number of a Kubernetes version: 34 for 1.34. */
export type KubernetesMinor = number;
export const oldestKubernetes: KubernetesMinor = 18;
export const newestKubernetes: KubernetesMinor = 34;

/** Every known version as users write it, oldest first. */
export const kubernetesVersions: readonly string[] = Array.from(
  { length: newestKubernetes - oldestKubernetes + 1 },
  (_, index) => `1.${oldestKubernetes + index}`,
);

/** Whose judgement applies to one resource. */
export interface Target {
  readonly openyurt: Runtime;
  readonly kubernetes: KubernetesMinor;
  /** The resource has Flux's variables, such as `${NAME}`, which are filled in on its way there. */
  readonly variables?: boolean;
  /** A render keeps the fields that our Kubernetes types lack, for the cluster to judge. */
  readonly keepsUnknownFields?: boolean;
}

/** An inclusive range, open at an end that is left out. */
export interface Range<T> {
  readonly since?: T;
  readonly until?: T;
}

const kubernetesLibraries: Readonly<Record<Release | EarlierPatch, KubernetesMinor>> = {
  '0.6': 22,
  '1.3': 22,
  '1.4': 22,
  '1.5': 28,
  '1.6.0': 30,
  '1.6': 31,
  '1.7': 34,
};

/** The Kubernetes whose types and validation a release's manager was built with. */
export function kubernetesLibraryOf(release: Release | EarlierPatch): KubernetesMinor {
  return kubernetesLibraries[release];
}
