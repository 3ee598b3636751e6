import { deepEqual, type JsonObject, type Path, type Span } from '../../model/index.js';
import { readValue } from '../syntax/values.js';
import type { Provenance } from './copier.js';
import { lastAtOrBefore } from '../syntax/lines.js';
import { Regions } from './regions.js';
import { pathKey, TreeWriter } from './tree-writer.js';

/** Says that a value of the new document, with all below it, continues one that was written. */
export interface Move {
  /** The text of the document that `from` is in. By default, the one being rewritten. */
  readonly text?: string | undefined;
  readonly from: Path;
  readonly to: Path;
  /** The new value takes over only the comments that find no better place. */
  readonly commentsOnly?: boolean;
}

/**
 * Writes a new value over a document. What stays equal keeps its text wherever it moves, and every
 * comment is kept, near what it described. Undefined if the result would not read as `value`.
 */
export function rewriteDocument(
  text: string,
  value: JsonObject,
  moves: readonly Move[],
): string | undefined {
  const own = new Regions(text);
  const documents = new Map([[text, own]]);
  const origins = new Map<string, Provenance>();
  for (const { text: source = text, from, to, commentsOnly } of moves) {
    const document = documents.get(source) ?? new Regions(source);
    documents.set(source, document);
    const slot = commentsOnly || origins.has(pathKey(to)) ? undefined : document.slotAt(from);
    if (slot !== undefined) origins.set(pathKey(to), { document, ...slot });
  }

  // The first draft shows which comments were left behind.
  const draft = new TreeWriter(own, origins, new Map());
  let written = draft.document(value);
  const strays = new Map<string, string[]>();
  for (const document of documents.values()) {
    const ofDocument = moves.filter((move) => (move.text ?? text) === document.text);
    const destinations = new Map(
      ofDocument.toReversed().map(({ from, to }) => [pathKey(from), to]),
    );
    for (const comment of outside(document.comments, draft.copier.copied.get(document) ?? [])) {
      const moved = destinationOf(document.ownerOf(comment), destinations);
      if (moved === undefined && document !== own) continue;
      const home = nearest(moved ?? document.ownerOf(comment), draft.commentable);
      const lines = strays.get(home) ?? [];
      lines.push(document.text.slice(comment.start, comment.end).trimEnd());
      strays.set(home, lines);
    }
  }
  if (strays.size > 0) written = new TreeWriter(own, origins, strays).document(value);
  return deepEqual(readValue(written), value) ? written : undefined;
}

function outside(comments: readonly Span[], spans: readonly Span[]): Span[] {
  const starts = comments.map(({ start }) => start);
  const inside = new Set<number>();
  for (const { start, end } of spans) {
    const last = lastAtOrBefore(starts, end - 1);
    for (let index = lastAtOrBefore(starts, start - 1) + 1; index <= last; index++) {
      inside.add(index);
    }
  }
  return comments.filter((_, index) => !inside.has(index));
}

/** Where the innermost move that holds a path takes it. */
function destinationOf(path: Path, destinations: ReadonlyMap<string, Path>): Path | undefined {
  for (let length = path.length; length >= 0; length--) {
    const to = destinations.get(pathKey(path.slice(0, length)));
    if (to !== undefined) return [...to, ...path.slice(length)];
  }
  return undefined;
}

function nearest(path: Path, among: ReadonlySet<string>): string {
  const isFound = path.length === 0 || among.has(pathKey(path));
  return isFound ? pathKey(path) : nearest(path.slice(0, -1), among);
}
