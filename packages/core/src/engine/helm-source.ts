import type { SourceDocument } from '../model/index.js';

/** Helm starts each document that it prints with the template that made it. */
const sourceComment = /^\s*# Source: (\S[^\r\n]{0,400})/;

export function helmSourceOf({ text }: SourceDocument): string | undefined {
  return sourceComment.exec(text)?.[1]?.trimEnd();
}
