import type { Span } from '@yurt-toolkit/core/model';
import { lineBreakOf } from '@yurt-toolkit/core/yaml';
import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  type CompletionParams,
  InsertTextFormat,
  InsertTextMode,
  TextEdit,
} from 'vscode-languageserver';
import { isOurs } from '../../manifest/ownership.js';
import { clientCommands, type ResourceSnippet } from '../../protocol/index.js';
import type { Client } from '../../server/client.js';
import { resourceSnippets } from '../snippets/index.js';
import { escapeSnippet, withDefaults } from '../snippets/syntax.js';
import type { FileContext, OpenFile } from '../context.js';
import { type Slot, slotsAt, type Word, wordAt } from './cursor.js';
import { Writer } from './insertion.js';
import { completePlaceholder } from './placeholders.js';
import { repairedAround } from './repaired-text.js';
import { type Offer, offersAt } from './offers.js';
import { askedList, type Candidate, unaskedList } from './typing.js';

/** What every item of one answer shares. */
interface Request {
  readonly client: Client;
  readonly text: string;
  readonly word: Word;
  readonly replace: (span: Span, lines: string) => TextEdit;
}

export function complete(context: FileContext, params: CompletionParams): CompletionList {
  const placeholders = completePlaceholder(context, params.position);
  if (placeholders) return placeholders;
  const offering = (writer: Writer, wasAsked: boolean): Offer[] =>
    offersAt(context, writer, wasAsked);
  return completeWith(context, params, offering, () => resourceSnippets(context.manifest.settings));
}

/** `snippets` are for a document that holds nothing yet. */
export function completeWith(
  { manifest, client }: OpenFile,
  params: CompletionParams,
  offering: (writer: Writer, wasAsked: boolean) => Offer[],
  snippets: () => ResourceSnippet[] = () => [],
): CompletionList {
  const cursor = manifest.cursorAt(params.position);
  // A brace asks only for a placeholder.
  const isBrace = params.context?.triggerCharacter === '{';
  if (isBrace || cursor?.document.analysis === undefined) return { isIncomplete: false, items: [] };

  const { document, offset } = cursor;
  const { text } = document.source;
  const word = wordAt(text, offset);
  const lineBreak = lineBreakOf(manifest.text);
  const replace = (span: Span, lines: string): TextEdit =>
    TextEdit.replace(manifest.rangeOf(span, document), lines.replaceAll('\n', lineBreak));
  const request = { client, text, word, replace };
  const wasAsked = params.context?.triggerCharacter === undefined;
  // Spaces that indent a line are not a question.
  if (!wasAsked && word.before.trim() === '') return { isIncomplete: false, items: [] };
  const offersIn = (slots: readonly Slot[]): Offer[][] =>
    slots.map((slot) => {
      // The probe has no quotes, so it hides that a document is JSON if it is the first key.
      const style = { ...slot.tree.style(), json: /^\s*\{\s*"/.test(text) };
      return offering(new Writer(word, slot, style), wasAsked);
    });
  const asWritten = offersIn(slotsAt(text, word));
  const isLost = asWritten.flat().length === 0 && isOurs(document);
  const repaired = isLost ? repairedAround(text, word) : undefined;
  const [own = [], newItem = []] = repaired
    ? offersIn(slotsAt(repaired.text, repaired.word))
    : asWritten;
  const candidateOf = (offer: Offer, label: string = offer.label): Candidate => ({
    item: { ...toItem(offer, request), label },
    typed: text.slice(offer.span?.start ?? word.start, offset),
  });
  const candidates = [
    ...own.map((offer) => candidateOf(offer)),
    // Beside the keys of the map around a list, those of a new item have to look different.
    ...newItem.map((offer) => candidateOf(offer, own.length > 0 ? `- ${offer.label}` : undefined)),
    ...(isBlank(text, word) ? snippets() : []).map((one) => ({
      item: snippetItem(one, request),
      typed: word.typed,
    })),
  ];
  const { isIncomplete, items } = wasAsked ? askedList(candidates) : unaskedList(candidates);
  const digits = String(items.length).length;
  return {
    isIncomplete,
    items: items.map((item, index) => ({ ...item, sortText: String(index).padStart(digits, '0') })),
  };
}

function toItem(offer: Offer, { client, text, word, replace }: Request): CompletionItem {
  const { label, kind, detail, documentation, closing = '' } = offer;
  const span = offer.span ?? {
    start: word.start,
    end: offer.takesQuote && word.isClosed ? word.end + 1 : word.end,
  };
  const isSnippet = client.snippets && (closing !== '' || offer.text.includes('\n'));
  // Editors indent a snippet's further lines like its first, and leave plain text as it is.
  const margin = /^ */.exec(word.before)?.[0] ?? '';
  const newText = isSnippet
    ? `${escapeSnippet(offer.text.replaceAll(`\n${margin}`, '\n'))}$0${escapeSnippet(closing)}`
    : offer.text + closing;
  return {
    label,
    kind,
    detail,
    documentation,
    filterText: text.slice(span.start, Math.max(span.start, word.start)) + label,
    textEdit: replace(span, newText),
    insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
    insertTextMode: isSnippet ? InsertTextMode.adjustIndentation : InsertTextMode.asIs,
    command:
      client.suggests && offer.continues
        ? { title: 'Suggest', command: clientCommands.suggest }
        : undefined,
  };
}

/** Whether the document holds only comments and the word, which starts its line. */
function isBlank(text: string, word: Word): boolean {
  const rest = text.slice(0, word.start) + text.slice(word.end);
  return word.before === '' && word.after.trim() === '' && !/^[^\S\r\n]*[^\s#]/m.test(rest);
}

function snippetItem(snippet: ResourceSnippet, { client, word, replace }: Request): CompletionItem {
  return {
    label: snippet.label,
    kind: CompletionItemKind.Snippet,
    detail: snippet.apiVersion,
    documentation: snippet.description,
    textEdit: replace(word, client.snippets ? snippet.body : withDefaults(snippet.body)),
    insertTextFormat: client.snippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
  };
}
