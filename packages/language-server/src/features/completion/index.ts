import type { Span } from '@yurt-toolkit/core/model';
import { lineBreakOf } from '@yurt-toolkit/core/yaml';
import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
  type CompletionParams,
  InsertTextFormat,
  InsertTextMode,
  type Range,
} from 'vscode-languageserver';
import type { Manifest } from '../../manifest/manifest.js';
import { isOurs } from '../../manifest/ownership.js';
import { clientCommands } from '../../protocol/index.js';
import type { Client } from '../../server/client.js';
import { resourceSnippets } from '../snippets/index.js';
import { escapeSnippet, withDefaults } from '../snippets/syntax.js';
import type { FileContext } from '../context.js';
import { type Slot, slotsAt, type Word, wordAt } from './cursor.js';
import { Writer } from './insertion.js';
import { repairedAround } from './repaired-text.js';
import { type Offer, offersAt } from './offers.js';

/** What every item of one answer shares. */
interface Request {
  readonly client: Client;
  readonly text: string;
  readonly word: Word;
  readonly lineBreak: string;
  readonly rangeOf: (span: Span) => Range;
}

type Params = Pick<CompletionParams, 'position' | 'context'>;
type Offering = (word: Word, slot: Slot, writer: Writer, wasAsked: boolean) => Offer[];

export function complete(context: FileContext, params: Params, client: Client): CompletionList {
  const { manifest } = context;
  const offering: Offering = (...cursor) => offersAt(context, ...cursor);
  return completeWith(manifest, params, client, offering, (request) =>
    snippetItems(context, request),
  );
}

/** `forBlank` gives what else there is for a document that holds nothing yet. */
export function completeWith(
  manifest: Manifest,
  params: Params,
  client: Client,
  offering: Offering,
  forBlank: (request: Request) => CompletionItem[] = () => [],
): CompletionList {
  const offset = manifest.offsetAt(params.position);
  const document = manifest.documentAt(offset);
  if (document?.analysis === undefined) return { isIncomplete: false, items: [] };

  const { text } = document.source;
  const word = wordAt(text, offset - document.source.offset);
  const lineBreak = lineBreakOf(manifest.text);
  const request = {
    client,
    text,
    word,
    lineBreak,
    rangeOf: (span: Span) => manifest.rangeOf(span, document),
  };
  const bySpace = params.context?.triggerCharacter === ' ';
  // Spaces that indent a line are not a question.
  if (bySpace && word.before.trim() === '') return { isIncomplete: false, items: [] };
  const offersIn = (slots: readonly Slot[]): Offer[][] =>
    slots.map((slot) => {
      // The probe has no quotes, so it hides that a document is JSON if it is the first key.
      const style = { ...slot.tree.style(), json: /^\s*\{\s*"/.test(text) };
      return offering(word, slot, new Writer(word, slot, style), !bySpace);
    });
  const asWritten = offersIn(slotsAt(text, word));
  const isLost = asWritten.flat().length === 0 && isOurs(document);
  const repaired = isLost ? repairedAround(text, word) : undefined;
  const [own = [], newItem = []] = repaired
    ? offersIn(slotsAt(repaired.text, repaired.word))
    : asWritten;
  const items = [
    ...own.map((offer) => toItem(offer, request)),
    // Beside the keys of the map around a list, those of a new item have to look different.
    ...newItem.map((offer) => ({
      ...toItem(offer, request),
      ...(own.length > 0 && { label: `- ${offer.label}` }),
    })),
    ...(isBlank(text, word) ? forBlank(request) : []),
  ];
  const digits = String(items.length).length;
  return {
    isIncomplete: false,
    items: items.map((item, index) => ({ ...item, sortText: String(index).padStart(digits, '0') })),
  };
}

function toItem(offer: Offer, { client, text, word, lineBreak, rangeOf }: Request): CompletionItem {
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
    textEdit: { range: rangeOf(span), newText: newText.replaceAll('\n', lineBreak) },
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

function snippetItems(
  { manifest }: FileContext,
  { client, word, lineBreak, rangeOf }: Request,
): CompletionItem[] {
  return resourceSnippets(manifest.settings).map(({ label, apiVersion, description, body }) => ({
    label,
    kind: CompletionItemKind.Snippet,
    detail: apiVersion,
    documentation: description,
    textEdit: {
      range: rangeOf(word),
      newText: (client.snippets ? body : withDefaults(body)).replaceAll('\n', lineBreak),
    },
    insertTextFormat: client.snippets ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
  }));
}
