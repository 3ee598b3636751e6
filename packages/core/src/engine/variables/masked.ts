import { withValue } from '../../kubernetes/index.js';
import { type Settings, valueAt } from '../../model/index.js';
import { analyseObject, type ObjectAnalysis } from '../analyse-object.js';

/**
 * The object with a variable for each scalar of a wrong type, so that rules can judge all the rest.
 * It has no findings yet. Undefined if something else is in the way too.
 */
export function withWrongTypesUnknown(
  { value, findings, runs }: ObjectAnalysis,
  settings: Settings,
): ObjectAnalysis | undefined {
  const paths = findings
    .filter(({ rule, repair }) => rule === 'wrong-type' && repair === undefined)
    .map(({ path }) => path)
    .filter((path) => typeof valueAt(value, path) !== 'object');
  if (!runs || paths.length === 0) return undefined;
  const masked = paths.reduce((object, path) => withValue(object, path, '${unknown}'), value);
  const analysis = analyseObject(masked, settings, undefined, true);
  return analysis.resource && { ...analysis, findings: [] };
}
