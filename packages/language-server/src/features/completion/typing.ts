// Editors accept the selected suggestion on Enter. This keeps a list out of the way of someone who
// types a value by hand, and presses Enter for a new line.
import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
} from 'vscode-languageserver';

/** An item, with the part of the text before the cursor that it would replace. */
export interface Candidate {
  readonly item: CompletionItem;
  readonly typed: string;
}

/** No word matches a space, so the editor itself drops the item at the next key, with no delay. */
const untilNextKey = ' ';

/** A list that a typed space or slash has opened. Its values are a menu, which typing dismisses. */
export function unaskedList(candidates: readonly Candidate[]): CompletionList {
  const items = candidates.flatMap(({ item, typed }) => {
    if (isKey(item)) return item;
    return typed === '' ? { ...item, filterText: untilNextKey } : [];
  });
  return { isIncomplete: false, items };
}

/** As it is incomplete, the editor asks again at each key, and it closes once a value is whole. */
export function askedList(candidates: readonly Candidate[]): CompletionList {
  const values = candidates.filter(({ item }) => !isKey(item));
  const isFinished = values.some(
    ({ item, typed }) => item.label === typed && item.kind !== CompletionItemKind.Snippet,
  );
  const items = isFinished ? [] : candidates.map(({ item }) => item);
  return { isIncomplete: values.length > 0, items };
}

function isKey({ kind }: CompletionItem): boolean {
  return kind === CompletionItemKind.Property;
}
