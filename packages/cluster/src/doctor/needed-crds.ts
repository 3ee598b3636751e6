import { planNameOf } from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { joinWords, runtimeFor, runtimeName, type Settings } from '@yurt-toolkit/core/model';
import {
  definitions,
  definitionsOf,
  embeddedKinds,
  type Kind,
  type Release,
  releaseOf,
  type Runtime,
} from '@yurt-toolkit/schemas';
import { buildCrds, buildPlanCrds } from '@yurt-toolkit/schemas/crds';
import { resourceOf, servedVersions, storageVersion } from '../api/crd-spec.js';
import { isOurs } from '../install/crd.js';
import { finalCrd, isInPlace } from '../install/stages.js';
import { turnsOff } from '../target/manager.js';
import { deviceKinds } from '../target/selection.js';
import { type Examination, subjectOfCrd } from './examination.js';
import type { Problem } from './problem.js';
import { installCommand, upgradeCommand } from './repairs.js';

/** The CRDs that are missing or stale for the runtime of their kind. */
export function missingOrStaleCrds(
  { crds, upstream, objects }: Examination,
  settings: Settings,
): Problem[] {
  if (crds === undefined) return [];
  // Most clusters do without plans, so their CRD is missed only where a resource names one.
  const hasPlans =
    crds.has('RolloutPlan') || objects.some((object) => planNameOf(object) !== undefined);
  return [...new Set(definitions.map(({ kind }) => kind))].flatMap((kind): Problem[] => {
    const isPlan = kind === 'RolloutPlan';
    const runtime = isPlan ? 'embedded' : runtimeFor(settings, kind);
    if (runtime === 'auto' || !(isPlan ? hasPlans : isNeeded(kind, runtime))) return [];
    const crd = crds.get(kind);
    const subject = subjectOfCrd(kind);
    if (crd) {
      const message =
        runtime === 'embedded'
          ? staleForEmbedded(crd, kind)
          : staleForRelease(crd, kind, releaseOf(runtime));
      return message
        ? [{ id: 'crd-stale', subject, message, repair: upgradeCommand(runtime) }]
        : [];
    }
    if (runtime !== 'embedded' && upstream.manager && turnsOff(upstream.manager, kind)) return [];
    const message = `It is missing, and ${runtimeName(runtime)} needs it.`;
    return [{ id: 'crd-missing', subject, message, repair: installCommand(runtime) }];
  });
}

function isNeeded(kind: Kind, runtime: Runtime): boolean {
  if (runtime === 'embedded') return embeddedKinds.includes(kind);
  return (
    !deviceKinds.includes(kind) &&
    definitionsOf(kind).some(({ served }) => served.includes(releaseOf(runtime)))
  );
}

function staleForRelease(crd: LiveObject, kind: Kind, release: Release): string | undefined {
  const unserved = definitionsOf(kind)
    .filter(({ served }) => served.includes(release))
    .map(({ version }) => version)
    .filter((version) => !servedVersions(crd).includes(version));
  if (unserved.length === 0) return undefined;
  return `It does not serve ${joinWords(unserved, 'or')}, which OpenYurt ${release} needs. Helm never upgrades a chart's CRDs.`;
}

function staleForEmbedded(live: LiveObject, kind: Kind): string | undefined {
  const stored = storageVersion(live);
  if (!definitionsOf(kind).some(({ version, embedded }) => embedded && version === stored)) {
    return `It stores ${stored}, which the embedded controller does not run.`;
  }
  const current = [...buildCrds(), ...buildPlanCrds()].find((crd) => resourceOf(crd).kind === kind);
  if (current === undefined || !isOurs(live)) return undefined;
  if (isInPlace(finalCrd(current, live), live)) return undefined;
  return 'It differs from the one that this yurt-toolkit installs.';
}
