import { count } from '@yurt-toolkit/core/model';
import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver';

/** A build or two end before anyone could read about them. */
const fewestBuilds = 3;

/** Shows that builds are under way, so that an empty list of problems is not taken for a result. */
export class BuildProgress {
  private reporter: Promise<WorkDoneProgressServerReporter> | undefined;

  constructor(private readonly connection: Connection) {}

  async show(unfinished: number): Promise<void> {
    if (unfinished >= fewestBuilds) this.reporter ??= this.begin();
    const { reporter } = this;
    if (unfinished === 0) this.reporter = undefined;
    if (unfinished === 0) (await reporter)?.done();
    else (await reporter)?.report(`${count(unfinished, 'overlay')} left`);
  }

  private async begin(): Promise<WorkDoneProgressServerReporter> {
    const reporter = await this.connection.window.createWorkDoneProgress();
    reporter.begin('Checking OpenYurt resources');
    return reporter;
  }
}
