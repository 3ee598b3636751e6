import type { DocumentAnalysis, PlacedObject } from '../engine/index.js';
import type { Fields } from '../kinds/shared/conversion/fields.js';
import {
  formatPath,
  isList,
  isObject,
  type JsonObject,
  type Path,
  type SourceDocument,
  type TextEdit,
} from '../model/index.js';
import {
  applyEdits,
  lineBreakOf,
  type Move,
  readDocument,
  rewriteDocument,
} from '../yaml/index.js';
import { type Decision, isMigrated, partsOf, type ReadFile } from './candidates.js';
import { refusal, refused } from './draft.js';

/** What happens to the objects that change: each has a decision, or is an overrider that goes. */
type Changes = ReadonlyMap<PlacedObject, Decision | 'absorbed'>;

/** The comments that open a document and are set off by a blank line describe the file. */
const fileHeader = /^(?:[ \t]*#.*\r?\n)+(?:[ \t]*\r?\n)+/;
const emptyList = '{"apiVersion": "v1", "kind": "List", "items": []}';

interface Rewritten {
  readonly text: string;
  /** The documents that are another tool's, or would not read as intended. They are as they were. */
  readonly stuck: readonly DocumentAnalysis[];
  /** Whether it held only overriders, which have gone into their subjects. */
  readonly isEmptied: boolean;
}

const whyStuck = {
  sops: 'SOPS has signed this file, or that of its overrider, and could not decrypt it after a change. Decrypt it, migrate it, and encrypt it again.',
  template:
    'This file, or that of its overrider, is a template of another tool, so its meaning is not known yet. Migrate its rendered output, and carry the changes over by hand.',
  syntax:
    'This document uses YAML that cannot be rearranged without changing a value, such as a block of text that keeps its last blank lines. Write that more plainly.',
};

/** A document that cannot be rewritten stays, and then so must the overriders meant for it. */
export function rewriteAll(
  files: readonly ReadFile[],
  decisions: readonly Decision[],
): { decisions: readonly Decision[]; results: (Rewritten & { file: ReadFile })[] } {
  const changes = changesOf(decisions);
  const results = files.map((file) => ({ file, ...rewriteFile(file, changes) }));
  const stuck = new Set(results.flatMap((result) => result.stuck));
  if (stuck.size === 0) return { decisions, results };
  const fewer = decisions.map((decision) => {
    const part =
      isMigrated(decision) && partsOf(decision).find(({ analysis }) => stuck.has(analysis));
    if (!part) return decision;
    const message = whyStuck[part.analysis.document.ownedBy ?? 'syntax'];
    return { ...decision, draft: refused([refusal(['apiVersion'], message)]) };
  });
  return rewriteAll(files, fewer);
}

function changesOf(decisions: readonly Decision[]): Changes {
  const changes = new Map<PlacedObject, Decision | 'absorbed'>();
  const needed = new Set(
    decisions.filter((one) => !isMigrated(one)).map(({ overrider }) => overrider),
  );
  for (const decision of decisions.filter(isMigrated)) {
    const { candidate, overrider } = decision;
    changes.set(candidate.object, decision);
    if (overrider && !needed.has(overrider)) changes.set(overrider.object, 'absorbed');
  }
  return changes;
}

function rewriteFile({ text, documents }: ReadFile, changes: Changes): Rewritten {
  const edits: TextEdit[] = [];
  const stuck: DocumentAnalysis[] = [];
  const isGone = ({ objects }: DocumentAnalysis): boolean =>
    objects.length > 0 &&
    objects.every((object) => object.place.path.length === 0 && changes.get(object) === 'absorbed');
  const lastKept = documents.findLastIndex(
    (one) => !isGone(one) && (one.objects.length > 0 || !one.readable),
  );
  for (const [index, analysis] of documents.entries()) {
    const { document, objects } = analysis;
    if (!objects.some((object) => changes.has(object))) continue;
    if (document.ownedBy !== undefined) {
      stuck.push(analysis);
    } else if (isGone(analysis)) {
      const [previous, next] = [documents[index - 1], documents[index + 1]];
      edits.push(
        removal(document, previous?.document, index < lastKept ? next?.document : undefined),
      );
    } else {
      const written = rewritten(analysis, changes);
      if (written === undefined) stuck.push(analysis);
      else edits.push({ start: document.offset, end: endOf(document), text: written });
    }
  }
  const isEmptied = lastKept < 0 && documents.some(isGone);
  const result = applyEdits(text, edits);
  return { text: isEmptied ? placeholder(text, result) : result, stuck, isEmptied };
}

function endOf({ offset, text }: SourceDocument): number {
  return offset + text.length;
}

/** Takes a document out with one separator: the one after it if `next` follows, else the one before. */
function removal(
  document: SourceDocument,
  previous?: SourceDocument,
  next?: SourceDocument,
): TextEdit {
  const header = headerOf(document);
  if (next) return { start: document.offset, end: next.offset, text: header };
  const start = previous && header === '' ? endOf(previous) : document.offset;
  return { start, end: endOf(document), text: header };
}

function headerOf({ text, offset }: SourceDocument): string {
  return offset === 0 ? (fileHeader.exec(text)?.[0] ?? '') : '';
}

/** The file stays, since a kustomization may list it. */
function placeholder(original: string, rest: string): string {
  const lineBreak = lineBreakOf(original);
  if (original.trimStart().startsWith('{')) return emptyList + lineBreak;
  return `${rest}# The YurtAppOverrider that was here has become workloadTweaks of its subject.${lineBreak}`;
}

function rewritten({ document, objects }: DocumentAnalysis, changes: Changes): string | undefined {
  const objectAt = new Map(objects.map((object) => [formatPath(object.place.path), object]));
  const moves: Move[] = [];
  const rebuild = (value: unknown, from: Path, to: Path): unknown => {
    const object = objectAt.get(formatPath(from));
    const change = object && changes.get(object);
    if (typeof change === 'object') moves.push(...movesOf(change, to));
    if (from.length > 0) moves.push({ from, to });
    if (object !== undefined)
      return typeof change === 'object' ? change.draft?.value : object.value;
    if (!isObject(value) || !isList(value.items)) return value;
    const kept = [...value.items.entries()].filter(([index]) => {
      const item = objectAt.get(formatPath([...from, 'items', index]));
      return item === undefined || changes.get(item) !== 'absorbed';
    });
    const items = kept.map(([index, item], place) =>
      rebuild(item, [...from, 'items', index], [...to, 'items', place]),
    );
    // A list that is named after its items' kind would no longer be true to its name.
    const type: Fields = value.kind === 'List' ? {} : { apiVersion: 'v1', kind: 'List' };
    return { ...value, ...type, items };
  };
  const value = rebuild(readDocument(document.text).value, [], []);
  return rewriteDocument(document.text, value as JsonObject, moves);
}

function movesOf({ candidate, overrider, draft }: Decision, at: Path): Move[] {
  const own = candidate.object.place;
  const overriding = overrider?.object.place;
  const overridingText = overriding?.document.text.slice(
    overriding.path.length === 0 ? headerOf(overriding.document).length : 0,
  );
  return (draft?.moves ?? []).flatMap(({ source, from, to, commentsOnly }) => {
    const [place, text] = source === 'overrider' ? [overriding, overridingText] : [own, undefined];
    if (place === undefined) return [];
    return { text, from: [...place.path, ...from], to: [...at, ...to], commentsOnly };
  });
}
