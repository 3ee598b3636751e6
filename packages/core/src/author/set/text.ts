import { tweaksPath } from '../../kinds/shared/render/keys.js';
import { withValue } from '../../kubernetes/index.js';
import {
  type Change,
  deepEqual,
  type JsonObject,
  listAt,
  type Path,
  UserError,
} from '../../model/index.js';
import {
  applyEdits,
  type Move,
  parseTree,
  readDocument,
  rewriteDocument,
} from '../../yaml/index.js';
import type { ChangedSet } from './change-set.js';

/** How many characters may be read again to find the smallest edits. */
const mostEffort = 20_000_000;

/** The text of a document, with the set at `at` changed and all else as it was. */
export function withChangedSet(text: string, at: Path, { value, changes }: ChangedSet): string {
  const old = readDocument(text).value;
  const wanted = withValue(old, at, value) as JsonObject;
  const placed = changes.map((change) => ({ ...change, path: [...at, ...change.path] }));
  const tree = parseTree(text);
  const edits = tree.effortOf(placed) <= mostEffort ? tree.editsFor(placed) : undefined;
  // A value that an anchor shares with others has no small edit.
  const edited = edits
    ? applyEdits(text, edits)
    : rewriteDocument(text, wanted, movesOfTweaks(old, at, changes));
  if (edited !== undefined && deepEqual(readDocument(edited).value, wanted)) return edited;
  throw new UserError(
    'Its text cannot be edited safely. Write out its anchors, or edit it by hand.',
  );
}

function movesOfTweaks(document: unknown, at: Path, changes: readonly Change[]): Move[] {
  const list = [...at, ...tweaksPath];
  const staying = [...listAt(document, list).keys()];
  for (const { action, path } of changes) {
    const isOfTweak = action === 'remove' && deepEqual(path.slice(0, -1), tweaksPath);
    if (isOfTweak) staying.splice(Number(path.at(-1)), 1);
  }
  return staying.map((from, to) => ({ from: [...list, from], to: [...list, to] }));
}
