import { type FileReport, isFixable } from '@yurt-toolkit/core/engine';
import { count, Refusal, UserError } from '@yurt-toolkit/core/model';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { ReportFormat } from '../definitions/validate.js';
import { coloursFor, print, printError, stderr } from '../terminal/index.js';
import { githubReporter } from './github.js';
import { jsonReporter } from './json.js';
import { junitReporter } from './junit.js';
import type { CheckedFile, Reporter, Summary } from './reporter.js';
import { sarifReporter } from './sarif.js';
import { textReporter } from './text.js';

export interface ReportOptions {
  readonly format: ReportFormat;
  readonly stream: NodeJS.WriteStream;
  /** Warnings fail the run too. */
  readonly strict?: boolean;
}

const reporters: Record<ReportFormat, (options: ReportOptions) => Reporter> = {
  text: ({ stream }) => textReporter(coloursFor(stream)),
  json: jsonReporter,
  sarif: sarifReporter,
  github: () => githubReporter,
  junit: ({ strict = false }) => junitReporter(strict),
};

/** Prints findings, and keeps count. Text comes only at `flush` or `end`, and other formats at once. */
export class Report {
  readonly summary: Summary = {
    files: 0,
    resources: 0,
    skipped: 0,
    templates: 0,
    errors: 0,
    warnings: 0,
    fixable: 0,
    failures: [],
  };
  private readonly reporter: Reporter;
  private unwritten: string;

  constructor(private readonly options: ReportOptions) {
    this.reporter = reporters[options.format](options);
    this.unwritten = this.reporter.start ?? '';
  }

  get status(): ExitStatus {
    const { failures, errors, warnings } = this.summary;
    if (failures.length > 0) return exitStatus.failed;
    const isRefused = errors > 0 || (this.options.strict && warnings > 0);
    return isRefused ? exitStatus.refused : exitStatus.success;
  }

  async add(file: FileReport): Promise<void> {
    const { source, text, diagnostics, documents, failures } = file;
    for (const failure of failures) this.fail(failure);
    if (failures.length > 0 && documents.length === 0) return;
    this.summary.files++;
    this.summary.resources += file.resources;
    this.summary.skipped += file.skipped;
    await this.addFindings({ file: source.file, text, diagnostics });
  }

  skipTemplates(amount: number): void {
    this.summary.skipped += amount;
    this.summary.templates += amount;
  }

  /** For findings that arise after validation, such as a server's. */
  async addFindings(checked: CheckedFile): Promise<void> {
    for (const diagnostic of checked.diagnostics) {
      if (diagnostic.severity === 'error') this.summary.errors++;
      if (diagnostic.severity === 'warning') this.summary.warnings++;
      if (isFixable(diagnostic)) this.summary.fixable++;
    }
    await this.write(this.reporter.file(checked));
  }

  /** Records input that could not be read or written. The run goes on, and ends with status 2. */
  fail(message: string): void {
    this.summary.failures.push(message);
    printError(message);
  }

  /** Throws if there are errors, failures or an `otherCause`. `consequence` is such as "Nothing was applied". */
  stopOnFaults(consequence: string, otherCause?: string): void {
    const { errors, fixable, failures } = this.summary;
    const repair = fixable > 0 ? ` "kubectl yurt validate --fix" can repair ${fixable}.` : '';
    const cause = errors > 0 ? `the input has ${count(errors, 'error')}.${repair}` : otherCause;
    if (failures.length > 0)
      throw new UserError(`${consequence}: ${cause ?? 'some input cannot be read.'}`);
    if (cause !== undefined) throw new Refusal(`${consequence}: ${cause}`);
  }

  flush(): Promise<void> {
    return this.write(this.reporter.flush?.() ?? '');
  }

  async end(): Promise<void> {
    await this.flush();
    await this.write(this.reporter.end(this.summary));
  }

  private async write(piece: string): Promise<void> {
    const text = this.unwritten + piece;
    this.unwritten = '';
    await print(text, this.options.stream);
  }
}

/** For a command whose result is something else than findings. `failures` are those so far. */
export function reportOnStderr(failures: readonly string[]): Report {
  const report = new Report({ format: 'text', stream: stderr });
  for (const failure of failures) report.fail(failure);
  return report;
}
