import type { Runtime } from '@yurt-toolkit/schemas';

const longestQuote = 80;
const longestList = 5;

/** Shows a user's value in a message: quoted, on one line and of bounded length. */
export function quote(value: string | number | boolean): string {
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > longestQuote ? `${value.slice(0, longestQuote)}…` : value);
}

/** Joins phrases as a sentence would: `a, b or c`. */
export function joinWords(words: readonly string[], conjunction: 'and' | 'or'): string {
  if (words.length <= 1) return words.join('');
  return `${words.slice(0, -1).join(', ')} ${conjunction} ${words.slice(-1).join('')}`;
}

/** Quotes users' names, cutting a long list short: `"a", "b" and 298 more`. */
export function quoteSome(names: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return joinWords(cutShort(names, longestList, quote), conjunction);
}

/** The first items of a list, and then one that counts the rest, such as `298 more`. */
export function cutShort<T>(
  items: readonly T[],
  most: number = longestList,
  show: (item: T) => string = String,
): string[] {
  const shown = items.slice(0, most).map((item) => show(item));
  return items.length > most ? [...shown, `${items.length - most} more`] : shown;
}

/** Made on first use. `localeCompare` would make one for each comparison. */
let collator: Intl.Collator | undefined;

/** Sorts `shop-2` before `shop-10`. */
export function byName(left: { name: string }, right: { name: string }): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(left.name, right.name);
}

interface Key {
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
}

/** Such as `YurtAppSet shops/till`, for an object or for a report on one. */
export function titleOf(
  object: { readonly kind: string } & (Key | { readonly metadata: Key }),
): string {
  const { namespace, name = '' } = 'metadata' in object ? object.metadata : object;
  return `${object.kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** One line of any text as Markdown code, in which nothing is markup or becomes a link. */
export function codeSpan(line: string): string {
  const fence = backticksAround(line, 1);
  return fence.length > 1 || line === '' ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** More backticks than any run in the text, which therefore cannot end the code. */
export function backticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), least));
}

/** Names the command that rewrites a manifest for a release, in quotes. */
export function migrateCommand(release: string): string {
  return `"kubectl yurt migrate --to ${release}"`;
}

/** Names a release, or this product's controller, inside a sentence. */
export function runtimeName(runtime: Runtime): string {
  return runtime === 'embedded' ? 'the embedded controller' : `OpenYurt ${runtime}`;
}
