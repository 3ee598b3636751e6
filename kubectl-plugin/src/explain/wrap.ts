import { Help } from 'commander';
import { columnsOf, stdout } from '../terminal/index.js';

/** Breaks prose into indented lines that fit the terminal, and at most 100 columns. */
export function wrap(text: string, indent: number): string {
  const lines = new Help().boxWrap(text, Math.min(columnsOf(stdout), 100) - indent - 1);
  return text === '' ? '' : `${lines.replaceAll(/^(?=.)/gm, ' '.repeat(indent))}\n`;
}
