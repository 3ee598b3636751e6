import { stdout } from './channel.js';

/** ASCII, and the two signs that excerpts add. */
const narrow = /^[ -~…→]*$/;
let segmenter: Intl.Segmenter | undefined;

/** How many cells of a terminal `text` fills. It must hold no control character. */
export function displayWidth(text: string): number {
  if (narrow.test(text)) return text.length;
  let width = 0;
  segmenter ??= new Intl.Segmenter();
  for (const { segment } of segmenter.segment(text)) width += widthOfGrapheme(segment);
  return width;
}

function widthOfGrapheme(grapheme: string): number {
  if (/^[\p{Mark}\p{Default_Ignorable_Code_Point}]+$/u.test(grapheme)) return 0;
  const isEastAsianWide =
    /^[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}]/u;
  const isEmoji = /^\p{Emoji_Presentation}|\ufe0f/u;
  return isEastAsianWide.test(grapheme) || isEmoji.test(grapheme) ? 2 : 1;
}

/** Breaks prose into indented lines that fit the terminal, and at most 100 columns. */
export function wrap(text: string, indent: number): string {
  const room = Math.max(20, Math.min(stdout.columns, 100) - indent - 1);
  const line = new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, 'g');
  return (text.match(line) ?? []).map((words) => `${' '.repeat(indent)}${words}\n`).join('');
}
