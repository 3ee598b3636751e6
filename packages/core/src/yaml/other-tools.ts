import type { SourceDocument, Span } from '../model/index.js';
import { Scanner } from './syntax/scanner.js';

/** OpenYurt's placeholders, after their first brace. With spaces, `{{ nodepool }}` may as well be a variable of Jinja's. */
const placeholder =
  /\{(?:(?:nodepool(?:[-_]?name)?|\s*nodepool-name\s*)\}\}|nodepool-(?:label|annotation):)/;
/** How Go, Jinja and ERB templates start an expression, and how build tools mark a variable. */
const expressionStart = new RegExp(`\\{(?!${placeholder.source})[{%]|<%|@[\\w.-]+@`, 'i');
const longestExpression = 500;
const expression = new RegExp(
  `(?=${expressionStart.source}).{2,${longestExpression}}?(\\}\\}|%[}>]|@)`,
  'gi',
);
const templateToken = new RegExp(`^(?:${expressionStart.source}|\\{#)`, 'i');
const templateComment = new RegExp(`^#(?:@ |@\\w+/|\\s*(?:${expressionStart.source}))`, 'i');
const templateHint = new RegExp(`${expressionStart.source}|\\{#|#@`, 'i');

const sopsBlock = /^sops\s*:|"sops"\s*:/m;
/** Enough of a token or comment to tell a placeholder from an expression. */
const longestOpening = 40;

/**
 * The kind of tool that alone may edit a file. SOPS signs even the values that it leaves in clear
 * text, and what a template's lines mean is known only once it is rendered.
 */
export function otherToolOwning(text: string): SourceDocument['ownedBy'] {
  if (text.includes('ENC[') && sopsBlock.test(text)) return 'sops';
  const hasMarks = ['{{', '{%', '{#', '<%', '@'].some((mark) => text.includes(mark));
  return hasMarks && templateHint.test(text) && isTemplate(text) ? 'template' : undefined;
}

/** Braces within a string prove nothing: they may be meant for the application. */
function isTemplate(text: string): boolean {
  const scanner = new Scanner(text);
  const opening = ({ start }: Span): string => text.slice(start, start + longestOpening);
  for (const token of scanner) if (templateToken.test(opening(token))) return true;
  return scanner.comments.some((comment) => templateComment.test(opening(comment)));
}

/** Whether an edit would change what may be an expression of some other tool's template. */
export function touchesExpression(text: string, { start, end }: Span): boolean {
  const from = Math.max(0, start - longestExpression);
  return [...text.slice(from, end + longestExpression).matchAll(expression)].some(
    ({ index, 0: { length } }) => from + index < end && start < from + index + length,
  );
}
