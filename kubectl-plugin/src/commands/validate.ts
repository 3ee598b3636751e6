import { UserError } from '@yurt-toolkit/core/model';
import { openInputFor } from '../cluster/optional.js';
import type { ValidateOptions } from '../definitions/validate.js';
import type { ExitStatus } from '../frame/exit-status.js';
import { type Input, StandardInput, validateInput } from '../input/index.js';
import { formatRepair, Report } from '../reporters/index.js';
import { coloursFor, print, printWarning } from '../terminal/index.js';

export async function run(paths: string[], options: ValidateOptions): Promise<ExitStatus> {
  const { output: format, fix, strict } = options;
  const isWholeTree = options.recursive && paths.length === 0 && !options.filename;
  const input = await openInputFor(isWholeTree ? ['.'] : paths, options, { ignoreNamed: true });

  // Repaired standard input takes stdout for itself.
  const filtered = fix
    ? input.sources.find((source) => source instanceof StandardInput)
    : undefined;
  const stream = filtered ? process.stderr : process.stdout;
  const report = new Report({ format, stream, strict });
  for (const failure of input.failures) report.fail(failure);
  if (fix) await repair(input, report, format === 'text' ? stream : process.stderr);
  if (filtered) await print(filtered.bytes());

  // Checking afresh shows each file as it now is, whether or not its repair could be written.
  const omitInfo = !options.showInfo && format !== 'json' && format !== 'sarif';
  for (const file of validateInput(input, { omitInfo })) await report.add(file);
  await report.end();

  const { resources, errors, failures } = report.summary;
  if (resources + errors + failures.length === 0) {
    printWarning(
      'Found no OpenYurt resource. Check the paths, and that apiVersion ends in openyurt.io/VERSION.',
    );
  }
  return report.status;
}

async function repair(input: Input, report: Report, log: NodeJS.WriteStream): Promise<void> {
  const colours = coloursFor(log);
  // A file is read just before its report, and may be replaced only while it still reads the same.
  let replaceLastRead: ((text: string) => void) | undefined;
  const sources = input.sources.map((source) => ({
    file: source.file,
    settings: source.settings,
    read() {
      const before = source.read();
      replaceLastRead = (after) => source.write(before, after);
      return before;
    },
  }));
  for (const file of validateInput({ ...input, sources }, { fix: true, omitInfo: true })) {
    if (file.repaired.length === 0) continue;
    try {
      replaceLastRead?.(file.text);
      await print(`${file.repaired.map((one) => formatRepair(one, colours)).join('')}\n`, log);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      report.fail(error.message);
    }
  }
}
