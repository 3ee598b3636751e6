/**
 * Control characters, line separators, and the marks that reorder the text around them. Spelt
 * out, since Unicode's properties are slow to load.
 */
const unsafe = /[^ -~\xa0-\u061b\u061d-\u200d\u2010-\u2027\u202f-\u2065\u206a-\uffff]/g;

/** Makes users' text safe to show on one line, by spelling out what a terminal would act on. */
export function sanitize(text: string): string {
  return text.replace(unsafe, escapeCharacter);
}

/** The same for text of several lines. In JSON, the result still has the same value. */
export function sanitizeLines(text: string): string {
  return text.replace(unsafe, (character) =>
    character === '\n' ? character : escapeCharacter(character),
  );
}

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
