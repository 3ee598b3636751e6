import { count, type Diagnostic, UserError } from '@yurt-toolkit/core/model';
import { asUpdates, isIllegalUpdate, type Pair } from '@yurt-toolkit/workspace/comparison';
import type { DiffOptions } from '../definitions/diff.js';
import { validateInput } from '../input/index.js';
import { Report } from '../reporters/index.js';
import { stderr } from '../terminal/index.js';
import type { InputSnapshot } from './snapshot.js';

/**
 * Validates the new side as an update of the old, and gives the updates that are illegal. Other
 * findings go to stderr. Throws `UserError` if they leave nothing to compare.
 */
export async function checkUpdates(
  snapshot: InputSnapshot,
  pairs: readonly Pair[],
  mode: DiffOptions['validate'],
): Promise<Diagnostic[]> {
  const { input, envs } = snapshot;
  const environments = asUpdates(snapshot, pairs);
  const report = new Report({ format: 'text', stream: stderr });
  for (const failure of input.failures) report.fail(failure);

  const illegal: Diagnostic[] = [];
  // What cannot be read would seem to be deleted.
  const hasGaps = envs.some(
    ({ environment, documents }) =>
      environment.outcome?.failure !== undefined || documents.some(({ readable }) => !readable),
  );
  for (const file of validateInput({ ...input, environments }, { omitInfo: true })) {
    const others = file.diagnostics.filter((finding) => !isIllegalUpdate(finding));
    for (const finding of file.diagnostics.filter(isIllegalUpdate)) illegal.push(finding);
    await report.add({ ...file, diagnostics: mode === 'ignore' && !hasGaps ? [] : others });
  }
  await report.flush();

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
