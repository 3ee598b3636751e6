import { analyseFile, diagnose, scopeEntries } from '@yurt-toolkit/core/engine';
import { createScope, type ScopeEntry } from '@yurt-toolkit/core/kinds';
import { count, Refusal, type Settings } from '@yurt-toolkit/core/model';
import type { ObjectFormat } from '../definitions/options.js';
import { printObjects, Report, reportOnStderr } from '../reporters/index.js';
import type { CheckedFile } from '../reporters/reporter.js';
import { print } from '../terminal/index.js';

const file = '<output>';

/** Prints new manifests, unless `validate` finds an error in them. */
export async function printNew(
  text: string,
  format: ObjectFormat,
  settings: Settings,
  nodePools: readonly ScopeEntry[] = [],
): Promise<void> {
  const { documents, failures } = analyseFile(file, text, settings);
  const scope = createScope([...nodePools, ...documents.flatMap(scopeEntries)]);
  const diagnostics = documents.flatMap((one) => diagnose(one, { scope, omitInfo: true }));
  const report = await reportFaults([{ file, text, diagnostics, failures }]);
  const { errors } = report.summary;
  if (errors > 0) throw new Refusal(`Nothing was printed, because of ${count(errors, 'error')}.`);
  report.stopOnFaults('Nothing was printed');
  const objects = documents.flatMap((one) => one.objects.map(({ value }) => value as object));
  await (format === 'json' ? printObjects(objects, format) : print(text));
}

export interface FileFaults extends CheckedFile {
  readonly failures: readonly string[];
}

/** Shows findings on stderr. `unread` says why other files are missing. */
export async function reportFaults(
  files: readonly FileFaults[],
  unread: readonly string[] = [],
): Promise<Report> {
  const report = reportOnStderr([...unread, ...files.flatMap(({ failures }) => failures)]);
  for (const file of files) await report.addFindings(file);
  await report.flush();
  return report;
}
