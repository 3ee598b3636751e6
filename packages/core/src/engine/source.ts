import { LimitError, type Settings, type SourceDocument } from '../model/index.js';
import { splitDocuments } from '../yaml/index.js';
import { analyseDocument, type DocumentAnalysis } from './analyse-document.js';

/** A file to check. Its text is asked for when needed, maybe more than once, and not kept. */
export interface Source {
  readonly file: string;
  readonly settings: Settings;
  /** Throws `UserError` if the file cannot be read. */
  read(): string;
  /** The analysis of one of its documents, if that has been made already. */
  analysisOf?(document: SourceDocument): DocumentAnalysis | undefined;
}

export interface FileAnalysis {
  readonly documents: readonly DocumentAnalysis[];
  /** Why documents were left unread: each is past a limit. */
  readonly failures: readonly string[];
}

export function analyseFile(file: string, text: string, settings: Settings): FileAnalysis {
  return analyseDocuments(splitDocuments(file, text), settings);
}

/** `text` is the source's own, or what repairs have made of it. */
export function analyseSource(
  source: Source,
  text: string = source.read(),
  onDocument?: (document: SourceDocument) => void,
): FileAnalysis {
  return analyseDocuments(
    splitDocuments(source.file, text),
    source.settings,
    onDocument,
    (document, settings) => source.analysisOf?.(document) ?? analyseDocument(document, settings),
  );
}

export function analyseDocuments(
  all: readonly SourceDocument[],
  settings: Settings,
  onDocument?: (document: SourceDocument) => void,
  analyse: typeof analyseDocument = analyseDocument,
): FileAnalysis {
  const documents: DocumentAnalysis[] = [];
  const failures: string[] = [];
  for (const document of all) {
    onDocument?.(document);
    try {
      documents.push(analyse(document, settings));
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      failures.push(`${document.file}:${document.line}: ${error.message}`);
    }
  }
  return { documents, failures };
}
