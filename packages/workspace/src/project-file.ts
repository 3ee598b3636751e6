import {
  type DocumentAnalysis,
  FileSummary,
  readIfPossible,
  type Source,
} from '@yurt-toolkit/core/engine';
import type { Settings, SourceDocument } from '@yurt-toolkit/core/model';
import type { Deployer } from './deployers/deployer.js';
import { deployers } from './deployers/index.js';

interface Facts {
  readonly summary: FileSummary;
  readonly deployers: readonly Deployer[];
}

/** A file, with what one reading of it tells the model. */
export class ProjectFile implements Source {
  readonly file: string;
  readonly settings: Settings;
  private known: Facts | undefined;

  /** `analysed` has all its documents, if the caller has parsed them anyway. */
  constructor(
    readonly path: string,
    private readonly source: Source,
    private readonly analysed?: readonly DocumentAnalysis[],
  ) {
    this.file = source.file;
    this.settings = source.settings;
  }

  read(): string {
    return this.source.read();
  }

  analysisOf(document: SourceDocument): DocumentAnalysis | undefined {
    return this.known?.summary.analysisOf(document);
  }

  /** To be called once the file has changed. */
  forget(): void {
    this.known = undefined;
  }

  get summary(): FileSummary {
    return this.facts.summary;
  }

  /** Those that may find objects of theirs in it. */
  get deployers(): readonly Deployer[] {
    return this.facts.deployers;
  }

  private get facts(): Facts {
    if (this.known) return this.known;
    const text = readIfPossible(this);
    return (this.known = {
      summary: new FileSummary(this, text, this.analysed),
      deployers: deployers.filter((deployer) => deployer.reads?.(this.path, text)),
    });
  }
}
