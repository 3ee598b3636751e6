import type { Source, Written } from '@yurt-toolkit/core/engine';
import { LimitError, type Place, type SourceDocument, UserError } from '@yurt-toolkit/core/model';
import { parseTree, readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';

/** The files of one state of a repository, each read and parsed at most once. */
export class Files {
  private readonly texts = new Map<string, string>();
  private readonly documents = new Map<string, readonly Written[]>();
  private readonly failures = new Map<string, string>();

  constructor(private readonly sourceAt: (path: string) => Source) {}

  nameOf(path: string): string {
    return this.sourceAt(path).file;
  }

  /** Empty for a file that cannot be read. */
  textOf(path: string): string {
    const text = this.texts.get(path) ?? this.read(path);
    this.texts.set(path, text);
    return text;
  }

  /** Why a file could not be read, if so. */
  failureOf(path: string): string | undefined {
    this.textOf(path);
    return this.failures.get(path);
  }

  /** Without the empty ones. */
  documentsOf(path: string): readonly Written[] {
    const documents =
      this.documents.get(path) ?? parseAll(splitDocuments(this.nameOf(path), this.textOf(path)));
    this.documents.set(path, documents);
    return documents;
  }

  private read(path: string): string {
    try {
      return this.sourceAt(path).read();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.failures.set(path, error.message);
      return '';
    }
  }
}

function parseAll(documents: readonly SourceDocument[]): Written[] {
  return documents
    .map((document) => ({ document, value: valueOf(document) }))
    .filter(({ value }) => value !== null);
}

function valueOf({ text }: SourceDocument): unknown {
  try {
    return readDocument(text).value;
  } catch (error) {
    if (error instanceof LimitError) return undefined;
    throw error;
  }
}

/**
 * The documents in a string of a kustomization. Those of a `|` block are taken with their
 * indentation, straight from the file, so that findings and repairs need no translation.
 */
export function inlineDocuments(place: Place, text: string): Written[] {
  const { document, path } = place;
  const node = parseTree(document.text).nodeAt(path);
  const bare = (some: string): string => some.replace(/\s/g, '');
  const written = document.text.slice(node?.start ?? 0, node?.end ?? 0);
  // A deployer may have filled something in.
  if (node === undefined || !written.startsWith('|') || !bare(written).includes(bare(text))) {
    const documents = parseAll(splitDocuments(document.file, text));
    return documents.map((written) => ({ ...written, shownAt: place }));
  }
  const parts: SourceDocument[] = [];
  let start = document.text.indexOf('\n', node.start) + 1;
  for (const part of document.text.slice(start, node.end).split(/^( *---[ \r]*\n)/m)) {
    if (!/^ *---/.test(part)) {
      const line = document.line + document.text.slice(0, start).split('\n').length - 1;
      parts.push({ ...document, text: part, offset: document.offset + start, line, column: 1 });
    }
    start += part.length;
  }
  return parseAll(parts);
}
