/** An enum, because the bundler writes its numbers in place and leaves constants to be looked up. */
export const enum Code {
  tab = 0x09,
  lineFeed = 0x0a,
  carriageReturn = 0x0d,
  space = 0x20,
  hash = 0x23,
  comma = 0x2c,
  dash = 0x2d,
  colon = 0x3a,
  question = 0x3f,
  /** Stands for every character that is neither printable ASCII, a tab nor a line break. */
  other = 0x7f,
}

export interface CodedText {
  /** Of the same length as the document, plus a final line break, and with LF for rarer breaks. */
  readonly text: string;
  /** One for each character, since V8 reads bytes several times faster than a slice of text. */
  readonly codes: Uint8Array;
  /** The characters that `Code.other` stands for. */
  readonly others: string;
}

const encoder = new TextEncoder();
const otherCharacters = /[^\t\n\r -~]+/g;
const loneReturn = /\r(?!\n)/g;
const rareBreak = /[\x85\u2028\u2029]/g;

/** JSON takes the rare line breaks of Unicode for text. */
export function codedText(document: string, isJson: boolean): CodedText {
  const lines = document.includes('\r') ? document.replaceAll(loneReturn, '\n') : document;
  // With line breaks to spare, no look ahead leaves the array, which would slow every read.
  const codes = new Uint8Array(lines.length + 2).fill(Code.lineFeed, lines.length);
  let others = '';
  let from = 0;
  for (let run = otherCharacters.exec(lines); run; run = otherCharacters.exec(lines)) {
    encoder.encodeInto(lines.slice(from, run.index), codes.subarray(from));
    from = otherCharacters.lastIndex;
    codes.fill(Code.other, run.index, from);
    others += run[0];
  }
  encoder.encodeInto(lines.slice(from), codes.subarray(from));
  if (!isJson && others.search(rareBreak) >= 0) {
    return codedText(lines.replaceAll(rareBreak, '\n'), isJson);
  }
  return { text: lines.endsWith('\n') ? lines : `${lines}\n`, codes, others };
}

/** A table of which codes are those of some characters. */
export function codesMatching(characters: RegExp): Uint8Array {
  const matches = (_: unknown, code: number): number =>
    Number(characters.test(String.fromCharCode(code)));
  return Uint8Array.from({ length: Code.other + 1 }, matches);
}
