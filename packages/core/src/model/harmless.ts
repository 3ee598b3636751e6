/** Control characters, line separators, and the marks that reorder the text around them. */
const unsafe = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Makes users' text safe to show on one line, by spelling out what a terminal would act on. */
export function harmless(text: string): string {
  return text.replace(unsafe, escapeCharacter);
}

/** The same for text of several lines. In JSON, the result still has the same value. */
export function harmlessLines(text: string): string {
  return text.replace(unsafe, (character) =>
    character === '\n' ? character : escapeCharacter(character),
  );
}

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
