import type { TextFinding } from '../../model/index.js';
import { firstLine } from '../syntax/lines.js';
import type { Scan, Token } from '../syntax/tokens.js';
import { fault, spanAt } from '../syntax/fault.js';

const templateAction =
  /\{\{(-\s|\s*([.$]|\/\*|(if|else|end|range|with|define|template|include|tpl|toYaml|printf|required|default)\s))|\{%[-+]?\s*[a-z]+\s/;

/** `splitDocuments` leaves a separator in the text only if kubectl refuses it. */
export function refusedSeparator(text: string): TextFinding | undefined {
  if (!text.startsWith('---') || /^---[^\S\n]*(#|\n|$)/.test(text)) return undefined;
  const line = firstLine(text, spanAt(0, text.length));
  const onlyDashes = /^-+$/.test(text.slice(0, line.end));
  return fault(
    'kubectl takes every line that starts with "---" for a separator, and allows only a comment after it. Move or remove the rest.',
    line,
    onlyDashes ? { title: 'Change to "---"', edits: [{ ...line, text: '---' }] } : undefined,
  );
}

function isSlashComment(text: string, { type, start }: Token): boolean {
  return type === 'plain' && (text.startsWith('// ', start) || text.startsWith('/*', start));
}

/** Text in another notation, which explains whatever else is wrong with a document. */
export function foreignText({ text, tokens }: Scan): TextFinding | undefined {
  const conflict = /^(<{7} |={7}$|>{7} )/m.exec(text);
  if (conflict !== null) {
    const message = 'A merge conflict is unresolved. Keep one side, and remove the marker lines.';
    return fault(message, firstLine(text, { start: conflict.index, end: text.length }));
  }
  for (const token of tokens) {
    if (token.type !== 'open' && token.type !== 'plain') continue;
    const written = text.slice(token.start, token.type === 'open' ? token.start + 20 : token.end);
    const action = templateAction.exec(written)?.index;
    if (action !== undefined && (action === 0 || token.type === 'plain')) {
      return fault(
        'This is a Helm, Go or Jinja template, which is not YAML until it is rendered. Check its output instead, such as that of "helm template"; if the braces are text, put the value in quotes.',
        firstLine(text, { start: token.start + action, end: text.length }),
        undefined,
        'unrendered-template',
      );
    }
    if (isSlashComment(text, token)) {
      const message =
        'Comments in YAML start with "#", and JSON has none. Change or remove this one.';
      return fault(message, firstLine(text, token));
    }
  }
  const fence = /^```/m.exec(text);
  if (fence === null) return undefined;
  const message = 'This code fence was copied along with the YAML. Remove the line.';
  return fault(message, firstLine(text, { start: fence.index, end: text.length }));
}
