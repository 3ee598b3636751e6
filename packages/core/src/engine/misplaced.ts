import { withValue } from '../kubernetes/index.js';
import {
  type Finding,
  formatPath,
  mapAt,
  type Path,
  type Settings,
  startsWith,
  valueAt,
} from '../model/index.js';
import { analyseObject, type ObjectAnalysis } from './analyse-object.js';

/** Each way to place the fields costs one more check of the whole object. */
const mostPlacements = 3;

/**
 * What the rules find once each misplaced field is where it belongs. If it may belong in several
 * places, a finding must hold for each of them. Those about the moved fields wait for the move.
 */
export function findingsBesideMisplaced(
  { value, findings, runs, variables }: ObjectAnalysis,
  settings: Settings,
  judge: (analysis: ObjectAnalysis) => Finding[],
): Finding[] {
  const misplaced = findings.filter(({ rule }) => rule === 'misplaced-field');
  if (!runs || misplaced.length === 0) return [];
  const placements = Math.max(...misplaced.map(({ meant = [] }) => meant.length));
  if (placements > mostPlacements) return [];
  const [first = [], ...others] = Array.from({ length: placements }, (_, choice) =>
    misplaced.reduce(
      (object, { path, meant = [] }) => moved(object, path, meant[choice] ?? meant[0] ?? path),
      value,
    ),
  )
    .map((object) => analyseObject(object, settings, undefined, variables))
    .filter(({ resource }) => resource !== undefined)
    .map((analysis) => judge({ ...analysis, findings: [] }));

  const added = misplaced
    .flatMap(({ meant = [] }) => meant)
    .map((home) => firstAbsent(value, home));
  const keyOf = ({ rule, path }: Finding): string => `${rule} ${formatPath(path)}`;
  const elsewhere = others.map((found) => new Set(found.map(keyOf)));
  return first
    .filter(({ path }) => !added.some((start) => startsWith(path, start)))
    .filter((finding) => elsewhere.every((keys) => keys.has(keyOf(finding))));
}

function moved(object: unknown, from: Path, to: Path): unknown {
  const parent = from.slice(0, -1);
  const rest = Object.entries(mapAt(object, parent)).filter(([key]) => key !== from.at(-1));
  return withValue(withValue(object, parent, Object.fromEntries(rest)), to, valueAt(object, from));
}

function firstAbsent(value: unknown, path: Path): Path {
  const starts = path.map((_, index) => path.slice(0, index + 1));
  return starts.find((start) => valueAt(value, start) === undefined) ?? path;
}
