import { sanitize } from '@yurt-toolkit/core/model';

const lineWidth = 80;

/** A list as lines of bounded width, cut short if it is long: `a, b and 298 more`. */
export function wrapNames(names: readonly string[], mostNames = 20): string[] {
  const shown = names.slice(0, mostNames).map(sanitize);
  const words = shown.map((name, index) => (index < shown.length - 1 ? `${name},` : name));
  if (names.length > mostNames) words.push(`and ${names.length - mostNames} more`);
  const lines: string[] = [];
  for (const word of words) {
    const last = lines.at(-1);
    if (last === undefined || last.length + word.length >= lineWidth) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
