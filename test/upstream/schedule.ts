import type { RatedFinding } from '@yurt-toolkit/core/engine';
import { groupBy } from '@yurt-toolkit/core/model';
import { hasTrait } from '@yurt-toolkit/schemas';
import { type Case, idOf } from './case.js';
import type { Lab } from './lab.js';
import { type Observation, observe, observeAdmission } from './observe.js';
import { predict, type Prediction } from './predict.js';

const casesAtOnce = 100;
/** A PlatformAdmin makes some twenty objects. */
const adminsAtOnce = 8;
/** Starting a manager takes seconds, so each way to end it is tried this often and no more. */
const endsPerCause = 2;

type Note = (given: Case, observation: Observation | undefined) => void;

/** Our own findings only decide when a case is tried. A manager that ends by surprise is noticed. */
function likelyEnd({ findings, target }: Prediction): string | undefined {
  const isCause = ({ severity, panics, path }: RatedFinding): boolean =>
    severity === 'error' &&
    (panics === true ||
      (path.includes('workloadTweaks') && path.includes('nodepoolSelector')) ||
      (path[1] === 'revisionHistoryLimit' && hasTrait(target, 'panicEndsManager')));
  const cause = findings.find(isCause);
  return cause && (cause.panics ? cause.rule : String(cause.path[1]));
}

function batchesOf(cases: readonly Case[]): Case[][] {
  const isAdmin = ({ objects }: Case): boolean => objects[0].kind === 'PlatformAdmin';
  const groups = groupBy(cases, (each) => [
    JSON.stringify([each.pools, isAdmin(each), each.needsCluster ? idOf(each) : '']),
  ]);
  return [...groups.keys()].sort().flatMap((key) => {
    const group = groups.get(key)!;
    const size = isAdmin(group[0]!) ? adminsAtOnce : casesAtOnce;
    return Array.from({ length: Math.ceil(group.length / size) }, (_, at) =>
      group.slice(at * size, (at + 1) * size),
    );
  });
}

/** Many cases at once, and those that may end the manager last and alone. */
export async function observeAll(lab: Lab, cases: readonly Case[], note: Note): Promise<void> {
  const predictions = new Map(
    cases.map((each) => [each, predict(each, lab.manager.build.version)]),
  );
  const causes = new Map(
    [...predictions].map(([each, prediction]) => [each, likelyEnd(prediction)]),
  );
  // The manager retries what fails every second, which would slow down the others.
  const mayFail = (each: Case): number =>
    Number(
      predictions
        .get(each)!
        .findings.some(({ severity, panics }) => severity === 'error' || panics),
    );
  const harmless = cases
    .filter((each) => !causes.get(each))
    .sort((a, b) => mayFail(a) - mayFail(b));
  for (const batch of batchesOf(harmless)) {
    const observations = await observe(lab, batch);
    batch.forEach((each, at) => note(each, observations[at]));
  }
  const ends: string[] = [];
  /** The NodePools of the last reset, while nothing else has been stored. */
  let untouched: string | undefined;
  for (const [given, cause] of causes) {
    if (!cause) continue;
    const isKnown = ends.filter((each) => each === cause).length >= endsPerCause;
    const pools = JSON.stringify(given.pools);
    if (isKnown && untouched !== pools) await lab.reset(given.pools);
    untouched = isKnown ? pools : undefined;
    const [observation] = isKnown
      ? [await observeAdmission(lab, given)]
      : await observe(lab, [given]);
    if (observation?.verdict === 'ends') ends.push(cause);
    note(given, observation);
  }
}
