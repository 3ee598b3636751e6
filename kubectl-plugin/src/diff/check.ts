import { checkObject, type CheckContext } from '@yurt-toolkit/core/engine';
import { convert, createScope } from '@yurt-toolkit/core/kinds';
import { count, type Diagnostic, UserError } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import type { DiffOptions } from '../definitions/diff.js';
import { validateInput } from '../input/index.js';
import { Report } from '../reporters/index.js';
import { stderr } from '../terminal/index.js';
import { differs, type Pair } from './pairs.js';
import type { Occurrence, Site, Snapshot } from './snapshot.js';
import { titleOf } from './wording.js';

/** The errors that are the update's, and not the new manifest's. */
const updateRules = new Set([
  'forbidden-workload-update',
  'immutable-field',
  'immutable-workload-field',
]);

/**
 * Validates the new side as an update of the old, and gives the updates that are illegal. Other
 * findings go to stderr. Throws `UserError` if they leave nothing to compare.
 */
export async function checkUpdates(
  { input, sites }: Snapshot,
  pairs: readonly Pair[],
  mode: DiffOptions['validate'],
): Promise<Diagnostic[]> {
  const previousIn = previousResources(pairs);
  const environments = sites.map((site) => ({ ...site.environment, previous: previousIn(site) }));
  const report = new Report({ format: 'text', stream: stderr });
  for (const failure of input.failures) report.fail(failure);

  const isIllegal = ({ rule, severity }: Diagnostic): boolean =>
    severity === 'error' && updateRules.has(rule);
  const illegal: Diagnostic[] = [];
  // What cannot be read would seem to be deleted.
  const hasGaps = sites.some(
    ({ environment, documents }) =>
      environment.outcome?.failure !== undefined || documents.some(({ readable }) => !readable),
  );
  for (const file of validateInput({ ...input, environments }, { omitInfo: true })) {
    const others = file.diagnostics.filter((finding) => !isIllegal(finding));
    for (const finding of file.diagnostics.filter(isIllegal)) illegal.push(finding);
    await report.add({ ...file, diagnostics: mode === 'ignore' && !hasGaps ? [] : others });
  }

  const { errors, failures } = report.summary;
  if (errors > 0 && mode === 'strict') {
    throw new UserError(`Nothing was compared: the input has ${count(errors, 'error')}.`);
  }
  if (failures.length > 0 || hasGaps) {
    throw new UserError(
      'Nothing was compared: some input cannot be read or built. Run "kubectl yurt validate" on it.',
    );
  }
  return illegal;
}

function previousResources(pairs: readonly Pair[]): (site: Site) => CheckContext['previous'] {
  const bySite = new Map<Site, Map<string, Resource>>();
  for (const pair of pairs) {
    const { before, after } = pair;
    const [old, next] = [before?.object.resource, after?.object.resource];
    if (!before || !after || !old || !next || !differs(pair) || wasRefused(before)) continue;
    const known = bySite.get(after.site) ?? new Map<string, Resource>();
    bySite.set(after.site, known.set(titleOf(next), convert(old, next.apiVersion)));
  }
  return (site) => (resource) => bySite.get(site)?.get(titleOf(resource));
}

/** A version with errors never reached the cluster, so its repair is no update of it. */
function wasRefused({ object: { value, target, variables } }: Occurrence): boolean {
  if (target === undefined || variables) return false;
  const { findings } = checkObject(value, { ...target, rules: {} }, { scope: createScope([]) });
  return findings.some(({ severity }) => severity === 'error');
}
