import { type Diagnostic, type SourceDocument, UserError } from '../model/index.js';
import { splitDocuments } from '../yaml/index.js';
import { countObjects, type DocumentAnalysis } from './analyse-document.js';
import { Definitions } from './definitions.js';
import { diagnose, type DiagnoseOptions } from './diagnose.js';
import { fixText } from './fix.js';
import { analyseDocuments, analyseFile, type Source } from './source.js';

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

/** Checks files that belong together, one at a time, so that memory doesn't grow with the input. */
export function* validateSources(
  sources: readonly Source[],
  options: ValidateSourcesOptions,
): Generator<FileReport> {
  const { scope, previous, review, omitInfo } = options;
  const context = { scope, previous, review, omitInfo, definitions: new Definitions() };
  for (const source of sources) yield validateSource(source, context, options);
}

function validateSource(
  source: Source,
  options: DiagnoseOptions,
  { fix, onDocument }: ValidateSourcesOptions,
): FileReport {
  let written: string;
  try {
    written = source.read();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const nothing = { text: '', documents: [], diagnostics: [], repaired: [] };
    return { source, ...nothing, resources: 0, skipped: 0, failures: [error.message] };
  }
  const { text, repaired } = fix
    ? fixText(written, (draft) => repairableFindings(source, draft, options))
    : { text: written, repaired: [] };
  const { documents, failures } = analyseDocuments(
    splitDocuments(source.file, text),
    source.settings,
    onDocument,
  );
  const diagnostics = documents.flatMap((analysis) => {
    onDocument?.(analysis.document);
    return diagnose(analysis, options);
  });
  const { resources, skipped } = countObjects(documents, () => options.scope.holdsOpenYurt());
  return { source, text, documents, diagnostics, repaired, resources, skipped, failures };
}

/** Drafts stay out of the record of definitions, since their lines still move. */
function repairableFindings(source: Source, draft: string, options: DiagnoseOptions): Diagnostic[] {
  const { documents } = analyseFile(source.file, draft, source.settings);
  const { scope, previous } = options;
  return documents.flatMap((analysis) => diagnose(analysis, { scope, previous, omitInfo: true }));
}
