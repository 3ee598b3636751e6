import { type Diagnostic, type SourceDocument, UserError } from '../model/index.js';
import { countObjects, type DocumentAnalysis } from './analyse-document.js';
import { Definitions } from './definitions.js';
import { diagnose, type DiagnoseOptions } from './diagnose.js';
import { fixText } from './fix.js';
import { analyseSource, type Source } from './source.js';

export interface ValidateSourcesOptions extends Omit<DiagnoseOptions, 'definitions'> {
  /** Repairs each text first. Writing it back is the caller's job. */
  readonly fix?: boolean;
  /** Called before each step of the work on a document, to show progress. */
  readonly onDocument?: (document: SourceDocument) => void;
}

export interface FileReport {
  readonly source: Source;
  /** The text that `diagnostics` refer to: the repaired one, if anything was repaired. */
  readonly text: string;
  readonly documents: readonly DocumentAnalysis[];
  readonly diagnostics: readonly Diagnostic[];
  readonly repaired: readonly Diagnostic[];
  /** How many objects were checked, and how many were not. */
  readonly resources: number;
  readonly skipped: number;
  /** Why the file, or a part of it, could not be read. */
  readonly failures: readonly string[];
}

type AnalysedSource = Omit<FileReport, 'diagnostics' | 'resources' | 'skipped'>;

/** A processor is quicker when it stays with the parser's code, and then the rules', for a while. */
const charactersPerBatch = 100_000;

/** Checks files that belong together, a few at a time, so that memory doesn't grow with the input. */
export function* validateSources(
  sources: readonly Source[],
  options: ValidateSourcesOptions,
): Generator<FileReport> {
  const { scope, previous, review, omitInfo, onDocument } = options;
  const context = { scope, previous, review, omitInfo, definitions: new Definitions() };
  for (const batch of readInBatches(sources, options)) {
    for (const analysed of batch) yield reportOn(analysed, context, onDocument);
  }
}

function* readInBatches(
  sources: readonly Source[],
  options: ValidateSourcesOptions,
): Generator<AnalysedSource[]> {
  const batch: AnalysedSource[] = [];
  let characters = 0;
  for (const source of sources) {
    const analysed = readSource(source, options);
    batch.push(analysed);
    characters += analysed.text.length;
    if (characters < charactersPerBatch) continue;
    yield batch.splice(0);
    characters = 0;
  }
  yield batch;
}

function readSource(source: Source, options: ValidateSourcesOptions): AnalysedSource {
  let written: string;
  try {
    written = source.read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { source, text: '', documents: [], repaired: [], failures: [error.message] };
  }
  const { text, repaired } = options.fix
    ? fixText(written, (draft) => repairableFindings(source, draft, options))
    : { text: written, repaired: [] };
  const { documents, failures } = analyseSource(source, text, options.onDocument);
  return { source, text, documents, repaired, failures };
}

function reportOn(
  { source, text, documents, repaired, failures }: AnalysedSource,
  options: DiagnoseOptions,
  onDocument: ValidateSourcesOptions['onDocument'],
): FileReport {
  const diagnostics = documents.flatMap((analysis) => {
    onDocument?.(analysis.document);
    return diagnose(analysis, options);
  });
  const { resources, skipped } = countObjects(documents, () => options.scope.holdsOpenYurt());
  return { source, text, documents, diagnostics, repaired, resources, skipped, failures };
}

/** Drafts stay out of the record of definitions, since their lines still move. */
function repairableFindings(source: Source, draft: string, options: DiagnoseOptions): Diagnostic[] {
  const { documents } = analyseSource(source, draft);
  const { scope, previous } = options;
  return documents.flatMap((analysis) => diagnose(analysis, { scope, previous, omitInfo: true }));
}
