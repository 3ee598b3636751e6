import {
  analyseDocument,
  type DocumentAnalysis,
  moveAnalysis,
  type PlacedObject,
} from '@yurt-toolkit/core/engine';
import {
  type Diagnostic,
  LimitError,
  type Settings,
  type SourceDocument,
  type Span,
  type TextEdit,
} from '@yurt-toolkit/core/model';
import { type DocumentTree, parseTree, splitDocuments } from '@yurt-toolkit/core/yaml';
import type { Position, Range, TextEdit as ProtocolEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { ScopedResult } from './scoped-result.js';
import type { Header, Reading } from './written-object.js';

/** What has been worked out for one document's text. It outlives edits to the other documents. */
class Memo {
  tree?: DocumentTree;
  readonly findings = new ScopedResult<{ at: SourceDocument; found: readonly Diagnostic[] }>();
}

export interface ManifestDocument {
  readonly source: SourceDocument;
  /** Absent on a document that is past a limit, and then `refusal` says which. */
  readonly analysis?: DocumentAnalysis;
  readonly refusal?: string;
  readonly memo: Memo;
}

/** A place in a document. Its offset counts from the start of that. */
export interface Cursor {
  readonly document: ManifestDocument;
  readonly offset: number;
}

/** One version of a file's text, with each of its documents analysed. */
export class Manifest implements Reading {
  readonly documents: readonly ManifestDocument[];
  private readonly lines: TextDocument;

  /** Only the documents that `previous` does not have are read. */
  constructor(
    readonly file: string,
    readonly text: string,
    readonly settings: Settings,
    previous?: Manifest,
    readonly patchTarget: () => Header | undefined = () => undefined,
  ) {
    this.lines = TextDocument.create(file, 'yaml', 0, text);
    const reusable = previous?.settings === settings ? previous.documents : [];
    const known = new Map(reusable.map((document) => [document.source.text, document]));
    this.documents = splitDocuments(file, text).map((source) => {
      const same = known.get(source.text);
      // An edit to any document can make the whole file another tool's.
      if (same === undefined || same.source.ownedBy !== source.ownedBy)
        return analysedDocument(source, settings);
      return { ...same, source, analysis: same.analysis && moveAnalysis(same.analysis, source) };
    });
  }

  get objects(): PlacedObject[] {
    return this.documents.flatMap(({ analysis }) => analysis?.objects ?? []);
  }

  /** Undefined on a `---` line, which belongs to no document. */
  cursorAt(position: Position): Cursor | undefined {
    const offset = this.lines.offsetAt(position);
    const document = this.documents.findLast(({ source }) => source.offset <= offset);
    if (document === undefined) return undefined;
    const end = document.source.offset + document.source.text.length;
    const isInside = offset < end || end === this.text.length;
    return isInside ? { document, offset: offset - document.source.offset } : undefined;
  }

  /** The span counts from the start of `document`, or else from that of the file. */
  rangeOf({ start, end }: Span, document?: ManifestDocument): Range {
    const { lines } = this;
    const origin = document?.source.offset ?? 0;
    return { start: lines.positionAt(origin + start), end: lines.positionAt(origin + end) };
  }

  /** In LSP's terms. They count as spans do. */
  editsOf(edits: readonly TextEdit[], within?: ManifestDocument): ProtocolEdit[] {
    return edits.map((edit) => ({ range: this.rangeOf(edit, within), newText: edit.text }));
  }
}

function analysedDocument(source: SourceDocument, settings: Settings): ManifestDocument {
  try {
    return { source, analysis: analyseDocument(source, settings), memo: new Memo() };
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return { source, refusal: error.message, memo: new Memo() };
  }
}

/** Text that is past a limit has an empty tree. */
export function treeOfText(text: string): DocumentTree {
  try {
    return parseTree(text);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return parseTree('');
  }
}

export function treeOf({ source, analysis, memo }: ManifestDocument): DocumentTree {
  return (memo.tree ??= treeOfText(analysis ? source.text : ''));
}
