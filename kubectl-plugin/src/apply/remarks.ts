import type { Remark, StepResult } from '@yurt-toolkit/cluster/apply';
import {
  type Build,
  type DocumentAnalysis,
  type FileReport,
  Locator,
} from '@yurt-toolkit/core/engine';
import {
  type Diagnostic,
  formatPath,
  getOrMake,
  groupBy,
  type Location,
  type Path,
  type Place,
  type SourceDocument,
} from '@yurt-toolkit/core/model';
import type { ClusterInput } from '../cluster/input.js';
import { reportOnStderr } from '../reporters/index.js';

/** Shows on stderr, at their source lines, both findings and what the cluster has to say. */
export class Remarks {
  readonly report = reportOnStderr([]);
  private readonly analyses: ReadonlyMap<SourceDocument, DocumentAnalysis>;
  private readonly builds: readonly Build[];
  private readonly locators = new Map<SourceDocument, Locator>();
  private readonly texts = new Map<string, string>();

  constructor({ documents, environments }: ClusterInput) {
    this.analyses = new Map(documents.map((analysis) => [analysis.document, analysis]));
    this.builds = environments.flatMap(({ outcome }) => outcome?.build ?? []);
  }

  addFile(file: FileReport): Promise<void> {
    this.texts.set(file.source.file, file.text);
    return this.report.add(file);
  }

  async show(diagnostics: readonly Diagnostic[]): Promise<void> {
    for (const [file, own] of groupBy(diagnostics, (diagnostic) => [diagnostic.file])) {
      await this.report.addFindings({ file, text: this.texts.get(file) ?? '', diagnostics: own });
    }
    await this.report.flush();
  }

  showFor(results: readonly StepResult[]): Promise<void> {
    return this.show(results.flatMap(({ remarks }) => remarks.map(this.locate)));
  }

  readonly locate = ({ source, severity, rule, path, message }: Remark): Diagnostic => {
    const location = this.locationOf(source.place, path);
    return { ...location, severity, rule, path: formatPath(path), message };
  };

  private locationOf(place: Place, path: Path): Location {
    const { document, path: start } = place;
    const build = this.builds.find(({ output }) => output.file === document.file);
    if (build) return build.locate(place, path);
    const reindented = this.analyses.get(document)?.reindented;
    const locator = getOrMake(this.locators, document, () => new Locator(document, reindented));
    return locator.location(locator.spanOf([...start, ...path]));
  }
}
