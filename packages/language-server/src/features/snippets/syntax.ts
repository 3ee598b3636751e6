/** A tab stop with a default, as in `${1:name}`, or with choices, as in `${2|Edge,Cloud|}`. */
const tabStop = /\$\{\d+(?::((?:\\.|[^\\}])*)|\|([^,|]*)[^|]*\|)\}/g;

export function escapeSnippet(text: string): string {
  return text.replaceAll(/[$\\}]/g, '\\$&');
}

/** The text of a snippet in which every tab stop was left as it is. */
export function withDefaults(snippet: string): string {
  return snippet.replaceAll(tabStop, (_, text?: string, choice?: string) =>
    (text ?? choice ?? '').replaceAll(/\\(.)/g, '$1'),
  );
}
