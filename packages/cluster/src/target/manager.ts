import { type Release, releases } from '@yurt-toolkit/schemas';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { ListOptions } from '../api/list.js';
import type { LiveObject } from '../api/objects.js';
import { listAt, numberAt, textAt } from '../api/read.js';
import { ifReadable } from '../errors/errors.js';

/** The Deployment of OpenYurt's own controllers. */
export interface UpstreamManager {
  readonly deployment: LiveObject;
  readonly container: unknown;
  readonly image: string;
  /** Absent when the tag, such as `latest`, names no known release. */
  readonly release: Release | undefined;
}

const managerNames = ['yurt-manager', 'yurt-app-manager'];

/** Looks in `kube-system`, then by name in every namespace. A forbidden read finds nothing. */
export async function findManager(client: ClusterClient): Promise<UpstreamManager | undefined> {
  const searches: ListOptions[] = [
    { namespace: 'kube-system' },
    ...managerNames.map((name) => ({ fieldSelector: `metadata.name=${name}` })),
  ];
  const lists = await Promise.all(
    searches.map((search) => ifReadable(client.list(builtIn.deployments, search))),
  );
  const managers = lists.flatMap((list) => list?.items ?? []).flatMap(asManager);
  return managers.find((manager) => !isScaledDown(manager)) ?? managers[0];
}

export function isScaledDown({ deployment }: UpstreamManager): boolean {
  return numberAt(deployment, ['spec', 'replicas']) === 0;
}

function asManager(deployment: LiveObject): UpstreamManager[] {
  return listAt(deployment, ['spec', 'template', 'spec', 'containers']).flatMap((container) => {
    const image = textAt(container, ['image']) ?? '';
    const [, repository = '', version] = /([^/:@]+)(?::v?(\d+\.\d+)?[^/]*|@.*)?$/.exec(image) ?? [];
    const names = [repository, textAt(container, ['name']) ?? ''];
    if (!names.some((name) => managerNames.includes(name))) return [];
    return [{ deployment, container, image, release: releases.find((known) => known === version) }];
  });
}
