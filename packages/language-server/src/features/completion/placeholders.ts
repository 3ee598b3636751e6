// Placeholders stand inside a string, where nothing else is offered.
import {
  placeholderAt,
  placeholderFor,
  valueSources,
  valuesOfPool,
} from '@yurt-toolkit/core/kinds';
import { CompletionItemKind, type CompletionList, type Position } from 'vscode-languageserver';
import { treeOfText } from '../../manifest/manifest.js';
import { objectAt } from '../../manifest/written-object.js';
import type { FileContext } from '../context.js';
import { probe } from './cursor.js';
import { onWhichPools } from './pools.js';
import type { Place, ValueSuggestion } from './suggestion.js';

const opened = /\{\{[\w:./-]*$/;
const restOfIt = /^[\w:./-]*\}{1,2}/;

/** Undefined unless the cursor follows `{{` in the value of a patch. */
export function completePlaceholder(
  context: FileContext,
  position: Position,
): CompletionList | undefined {
  const { manifest } = context;
  const cursor = manifest.cursorAt(position);
  if (cursor?.document.analysis === undefined) return undefined;
  const { document, offset } = cursor;
  const { text } = document.source;
  const typed = opened.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset))?.[0];
  if (typed === undefined) return undefined;
  const start = offset - typed.length;
  const end = offset + (restOfIt.exec(text.slice(offset))?.[0].length ?? 0);

  const tree = treeOfText(text.slice(0, start) + probe + text.slice(end));
  const { node, path: outer } = tree.spotAt(start);
  const { object, path } = objectAt(tree, outer, manifest);
  const ofName = placeholderAt(path);
  if (ofName === undefined || object.schema === undefined) return undefined;

  const place = { context, object, target: object.schema.target, path };
  const suggestions = [{ value: ofName, detail: "The pool's name" }, ...ofSites(place)];
  // YAML would read a value that starts with braces as a map.
  const quote = node.kind === 'scalar' && node.style === 'plain' && node.text === probe ? '"' : '';
  const range = manifest.rangeOf({ start, end }, document);
  const items = suggestions.map(({ value, detail }, index) => ({
    label: value,
    kind: CompletionItemKind.Variable,
    detail,
    sortText: `${Math.sign(index)}${value}`,
    textEdit: { range, newText: quote + value + quote },
  }));
  return { isIncomplete: false, items };
}

function ofSites(place: Place): ValueSuggestion<string>[] {
  if (place.target.openyurt !== 'embedded' || place.object.kind !== 'YurtAppSet') return [];
  return onWhichPools(place, (pool) =>
    valueSources.flatMap((source) =>
      Object.keys(valuesOfPool(pool, source)).map((key) => placeholderFor({ source, key })),
    ),
  );
}
