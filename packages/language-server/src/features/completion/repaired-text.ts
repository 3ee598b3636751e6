import { repairIndentation } from '@yurt-toolkit/core/schema';
import { LineIndex } from '@yurt-toolkit/core/yaml';
import { hasColon, type Word } from './cursor.js';

const unfinishedKey = /^( *)\w(?=\w*[ \r]*$)/gm;

/**
 * The document without the faults elsewhere that hide the word's place: other unfinished keys, and
 * wrong indentation. Undefined if there are none, or if the word's own line would have to move.
 */
export function repairedAround(text: string, word: Word): { text: string; word: Word } | undefined {
  const hasOwnLine = word.before.trim() === '' && !hasColon(word);
  const filler = hasOwnLine ? ' '.repeat(word.text.length) : word.text;
  const finished = (text.slice(0, word.start) + filler + text.slice(word.end)).replaceAll(
    unfinishedKey,
    '$1#',
  );
  const repaired = repairIndentation(finished)?.text ?? finished;

  const start = new LineIndex(repaired).offsetAt(new LineIndex(text).positionAt(word.start));
  const staysPut =
    repaired.slice(0, start).endsWith(word.before + word.quote) &&
    repaired.startsWith(filler, start);
  if (!staysPut || repaired === text) return undefined;
  return { text: repaired, word: { ...word, start, end: start + word.text.length } };
}
