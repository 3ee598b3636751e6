import { codeSpan } from '@yurt-toolkit/core/model';
import { MarkupKind } from 'vscode-languageserver';

/** Writes for a client that shows Markdown, or for one that shows plain text. */
export interface Markup {
  readonly kind: MarkupKind;
  /** Any text, a user's included, so that it shows as it is and on one line. */
  readonly code: (text: string) => string;
  /** Only for our own words. */
  readonly strong: (text: string) => string;
  /** Our own or Kubernetes' documentation, in which only backticks are markup. */
  readonly prose: (text: string) => string;
}

const longestText = 200;

function oneLine(text: string): string {
  const shown = text.length > longestText ? `${text.slice(0, longestText)}…` : text;
  return shown.replaceAll(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '\uFFFD');
}

export const markdown: Markup = {
  kind: MarkupKind.Markdown,
  code: (text) => codeSpan(oneLine(text)),
  strong: (text) => `**${text}**`,
  prose: (text) =>
    text.replaceAll(/`[^`\n]*`|https?:\S+|[\\*_<[]/g, (found) =>
      found.length === 1 ? `\\${found}` : found,
    ),
};

export const plainText: Markup = {
  kind: MarkupKind.PlainText,
  code: oneLine,
  strong: (text) => text,
  prose: (text) => text,
};
