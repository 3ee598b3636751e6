// Manifests repeat few words, many times. A slice of the text would be a new string each time, which
// V8 must hash again to use it as a key, and which is slow to compare if the file has wide characters.
import { Code, type CodedText } from './codes.js';

const slots = 4096;
const longestWord = 48;
const words = new Array<string>(slots).fill('');
const spellings = new Uint8Array(slots * longestWord);

/** A part of the text. A short one is mostly the very string that was given for its like before. */
export function wordAt({ text, codes }: CodedText, start: number, end: number): string {
  const length = end - start;
  if (length > longestWord) return text.slice(start, end);
  const slot = slotOf(codes, start, length);
  const word = words[slot] ?? '';
  if (word.length === length && isSpelt(slot, codes, start, length)) return word;
  const spelling: number[] = [];
  for (let at = start; at < end; at++) spelling.push(codes[at] ?? 0);
  if (spelling.includes(Code.other)) return text.slice(start, end);
  spellings.set(spelling, slot * longestWord);
  return (words[slot] = String.fromCharCode(...spelling));
}

/** From a few of its characters, since a word that shares a slot only takes the other's place. */
function slotOf(codes: Uint8Array, start: number, length: number): number {
  const first = codes[start] ?? 0;
  const middle = codes[start + (length >> 1)] ?? 0;
  const last = codes[start + length - 1] ?? 0;
  return (((length * 31 + first) * 31 + middle) * 31 + last) & (slots - 1);
}

function isSpelt(slot: number, codes: Uint8Array, start: number, length: number): boolean {
  const spelling = slot * longestWord;
  for (let at = 0; at < length; at++) {
    if (spellings[spelling + at] !== codes[start + at]) return false;
  }
  return true;
}
