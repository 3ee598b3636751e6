import { checkObject, type RatedFinding } from '@yurt-toolkit/core/engine';
import { createScope } from '@yurt-toolkit/core/kinds';
import { conditionsOf, type LiveObject } from '@yurt-toolkit/core/live';
import { formatPath, runtimeFor, type Settings, titleOf } from '@yurt-toolkit/core/model';
import {
  definitionsOf,
  findDefinition,
  type KindDefinition,
  releaseOf,
} from '@yurt-toolkit/schemas';
import { withoutManagedFields } from '../api/objects.js';
import { liveEntry } from '../facts/facts.js';
import { hidesContent, isMigrating } from '../install/crd.js';
import { inVersion } from '../install/losses.js';
import type { Examination } from './examination.js';
import type { Problem } from './problem.js';
import { kubectl, statusCommand } from './repairs.js';

/** Which controller runs a kind is judged for the whole kind, not for each object. */
const aboutTheKind: readonly string[] = ['kind-not-served', 'version-not-served', 'no-controller'];

export interface ObjectFinding {
  readonly object: LiveObject;
  readonly finding: RatedFinding;
}

export function checkObjects(examination: Examination): Problem[] {
  const { settings, objects } = examination;
  const errors = errorsUnder(settings, examination);
  const invalid = new Set(errors.map(({ object }) => object));
  // An error is the likely cause of a stall. OpenYurt's manager never updates our conditions.
  const others = objects.filter(
    (object) => !invalid.has(object) && runtimeFor(settings, object.kind) === 'embedded',
  );
  return [
    ...errors.map((error): Problem => ({
      id: isCrash(error.finding) ? 'object-crashes-manager' : 'invalid-object',
      ...describeError(error),
    })),
    ...others.flatMap(stallOf),
  ];
}

function stallOf(object: LiveObject): Problem[] {
  return conditionsOf(object)
    .filter(({ type, status }) => type === 'Stalled' && status === 'True')
    .map(({ reason, message }) => ({
      id: 'stalled-object',
      subject: titleOf(object),
      message: `It is stalled (${reason}). ${message}`,
      repair: statusCommand(object),
    }));
}

export function describeError({ object, finding }: ObjectFinding): Omit<Problem, 'id'> {
  const { path, message, rule } = finding;
  return {
    subject: titleOf(object),
    message: `${path.length > 0 ? `${formatPath(path)}: ` : ''}${message} (${rule})`,
    repair: kubectl('edit', object),
  };
}

/** What a runtime would refuse, or crash on, in the stored objects. */
export function errorsUnder(settings: Settings, examination: Examination): ObjectFinding[] {
  const judged = examination.objects
    .filter((object) => !mayBePruned(object, examination))
    .map((object) => ({ object, value: asSeenBy(object, runtimeFor(settings, object.kind)) }));
  const entries = judged.flatMap(({ value }) => liveEntry(value, settings) ?? []);
  const complete = examination.complete && judged.length === examination.objects.length;
  const scope = createScope(entries, { complete });
  return judged.flatMap(({ object, value }) => {
    const { findings } = checkObject(value, settings, { scope });
    const isOurs = runtimeFor(settings, object.kind) === 'embedded';
    return findings
      .map((finding) => ({ object, finding }))
      .filter((error) => isGrave(error.finding) && !(isOurs && isOwnVersion(error)));
  });
}

/** An EdgeX version that we do not know, and that the controller has found in its catalogue. */
function isOwnVersion({ object, finding }: ObjectFinding): boolean {
  if (object.kind !== 'PlatformAdmin' || formatPath(finding.path) !== 'spec.version') return false;
  return conditionsOf(object).some(
    ({ type, status }) => type === 'ConfigmapAvailable' && status === 'True',
  );
}

/** The version that a release stores the object's kind in, if it does not serve the object's own. */
export function replacementVersion(
  { apiVersion, kind }: LiveObject,
  release: Settings['openyurt'],
): KindDefinition | undefined {
  const isIt = (candidate: string): boolean => candidate === releaseOf(release);
  if (findDefinition(apiVersion, kind)?.served.some(isIt)) return undefined;
  return definitionsOf(kind).find(({ stored }) => stored.some(isIt));
}

/** Its CRD is reported, and an edit would make the loss final. */
function mayBePruned(object: LiveObject, { crds }: Examination): boolean {
  const crd = crds?.get(object.kind);
  return isMigrating(object) || (crd !== undefined && hidesContent(crd));
}

function asSeenBy(object: LiveObject, runtime: Settings['openyurt']): object {
  const written = { ...withoutManagedFields(object) };
  delete written.status;
  const replacement = replacementVersion(object, runtime);
  return replacement ? inVersion(written, replacement.apiVersion) : written;
}

/** Offline a missing history limit is mere advice, since a webhook may yet fill it in. */
function isCrash({ rule, panics }: RatedFinding): boolean {
  return panics === true || rule === 'history-limit-left-to-webhook';
}

function isGrave(finding: RatedFinding): boolean {
  const { rule, severity } = finding;
  return isCrash(finding) || (severity === 'error' && !aboutTheKind.includes(rule));
}
