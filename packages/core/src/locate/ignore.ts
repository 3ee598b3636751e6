import { Lexer } from 'yaml';
import type { Span } from '../model/finding.js';
import { LineIndex, startsLine } from './lines.js';

export function ignoredRules(text: string): (rule: string, span: Span) => boolean {
  if (!text.includes('yurt-ignore')) return () => false;
  const lines = new LineIndex(text);
  const ignored = new Set<string>();
  let offset = 0;
  for (const lexeme of new Lexer().lex(text)) {
    const rules = /^#\s*yurt-ignore:\s*([\w-]+(\s*,\s*[\w-]+)*)/.exec(lexeme)?.[1];
    const line = lines.positionAt(offset).line + (startsLine(text, offset) ? 1 : 0);
    for (const rule of rules?.split(',') ?? []) ignored.add(`${line} ${rule.trim()}`);
    if (text.startsWith(lexeme, offset)) offset += lexeme.length;
  }
  return (rule, span) => ignored.has(`${lines.positionAt(span.start).line} ${rule}`);
}
