import { analyseFile, diagnose, scopeEntries } from '@yurt-toolkit/core/engine';
import { createScope, type ScopeEntry } from '@yurt-toolkit/core/kinds';
import { count, type Diagnostic, type Settings } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { ObjectFormat } from '../definitions/options.js';
import { printObjects, Report } from '../reporters/index.js';
import { print, printError, stderr } from '../terminal/index.js';

const file = '<output>';

/** Prints new manifests, unless `validate` finds an error in them. */
export async function printNew(
  text: string,
  format: ObjectFormat,
  settings: Settings,
  nodePools: readonly ScopeEntry[] = [],
): Promise<ExitStatus> {
  const { documents, failures } = analyseFile(file, text, settings);
  const scope = createScope([...nodePools, ...documents.flatMap(scopeEntries)]);
  const diagnostics = documents.flatMap((one) => diagnose(one, { scope, omitInfo: true }));
  const status = await reportFaults([{ file, text, diagnostics }], failures);
  if (status !== exitStatus.success) return status;
  const objects = documents.flatMap((one) => one.objects.map(({ value }) => value as object));
  await (format === 'json' ? printObjects(objects, format) : print(text));
  return status;
}

export interface FileFaults {
  readonly file: string;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** Shows findings on stderr, and gives the status with which to go on or to stop. */
export async function reportFaults(
  files: readonly FileFaults[],
  failures: readonly string[],
  consequence = 'Nothing was printed',
): Promise<ExitStatus> {
  const report = new Report({ format: 'text', stream: stderr });
  for (const failure of failures) report.fail(failure);
  for (const file of files) await report.addFindings(file);
  await report.flush();
  const { errors } = report.summary;
  if (errors > 0) printError(`${consequence}, because of ${count(errors, 'error')}.`);
  return report.status;
}
