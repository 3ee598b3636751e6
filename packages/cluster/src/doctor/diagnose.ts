import type { Settings } from '@yurt-toolkit/core/model';
import type { Runtime } from '@yurt-toolkit/schemas';
import type { ClusterClient } from '../api/client.js';
import { checkControllers } from './controllers.js';
import { checkCrds } from './crds.js';
import { examine, type Unchecked } from './examination.js';
import { checkLeases, checkWriters } from './leases.js';
import { checkNodes } from './nodes.js';
import { checkObjects } from './objects.js';
import type { Problem } from './problem.js';
import { checkUpgrade } from './upgrade.js';
import { checkWebhooks } from './webhooks.js';

export interface Diagnosis {
  readonly problems: readonly Problem[];
  readonly unchecked: readonly Unchecked[];
  readonly summary: { readonly crds: number; readonly objects: number; readonly problems: number };
}

/** Looks an installation over. It changes nothing. */
export async function diagnoseCluster(
  client: ClusterClient,
  { settings, doubt }: { readonly settings: Settings; readonly doubt?: string | undefined },
  upgradeTo: Runtime | undefined,
): Promise<Diagnosis> {
  const examination = await examine(client, settings);
  const checks = [checkCrds, checkWebhooks, checkNodes].map((check) => check(examination));
  const problems = [
    ...(await Promise.all(checks)).flat(),
    ...checkLeases(examination),
    ...checkWriters(examination),
    ...checkControllers(examination),
    ...checkObjects(examination),
    ...(upgradeTo ? checkUpgrade(examination, upgradeTo) : []),
  ];
  const { reader, crds, objects } = examination;
  if (doubt !== undefined) reader.skip("OpenYurt's release", doubt);
  return {
    problems,
    unchecked: reader.unchecked.toSorted((left, right) =>
      left.subject.localeCompare(right.subject),
    ),
    summary: { crds: crds?.size ?? 0, objects: objects.length, problems: problems.length },
  };
}
