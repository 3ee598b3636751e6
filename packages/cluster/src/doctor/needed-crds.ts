import { joinWords, runtimeName } from '@yurt-toolkit/core/model';
import {
  definitions,
  definitionsOf,
  type Kind,
  type Release,
  type Runtime,
} from '@yurt-toolkit/schemas';
import { buildCrds } from '@yurt-toolkit/schemas/crds';
import { resourceOf, servedVersions, storageVersion } from '../api/crd-spec.js';
import type { LiveObject } from '../api/objects.js';
import { isOurs } from '../install/crd.js';
import { finalCrd, isInPlace } from '../install/stages.js';
import { turnsOff } from '../install/upstream.js';
import { deviceKinds } from '../target/device-kinds.js';
import { type Examination, subjectOfCrd } from './examination.js';
import type { Problem } from './problem.js';
import { installCommand, upgradeCommand } from './repairs.js';

/** The CRDs that are missing or stale for a runtime. */
export function shortfalls({ crds, upstream }: Examination, runtime: Runtime): Problem[] {
  if (crds === undefined) return [];
  return kindsNeededBy(runtime).flatMap((kind): Problem[] => {
    const crd = crds.get(kind);
    const subject = subjectOfCrd(kind);
    if (crd) {
      const message =
        runtime === 'embedded' ? staleForEmbedded(crd, kind) : staleForRelease(crd, kind, runtime);
      return message
        ? [{ id: 'crd-stale', subject, message, repair: upgradeCommand(runtime) }]
        : [];
    }
    if (runtime !== 'embedded' && upstream.manager && turnsOff(upstream.manager, kind)) return [];
    const message = `It is missing, and ${runtimeName(runtime)} needs it.`;
    return [{ id: 'crd-missing', subject, message, repair: installCommand(runtime) }];
  });
}

function kindsNeededBy(runtime: Runtime): Kind[] {
  const own = runtime === 'embedded' ? buildCrds().map((crd) => resourceOf(crd).kind) : [];
  const needed = definitions.filter(({ kind, served }) =>
    runtime === 'embedded' ? own.includes(kind) : served.includes(runtime),
  );
  return [...new Set(needed.map(({ kind }) => kind))].filter((kind) => !deviceKinds.includes(kind));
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
  const current = buildCrds().find((crd) => resourceOf(crd).kind === kind);
  if (current === undefined || !isOurs(live)) return undefined;
  const upgraded = finalCrd(current, { live, original: live, dropConversion: false });
  if (isInPlace(upgraded, live)) return undefined;
  return 'It differs from the one that this yurt-toolkit installs.';
}
