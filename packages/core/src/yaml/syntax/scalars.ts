import type { JsonScalar } from '../../model/index.js';
import { codesMatching } from './codes.js';
import type { ScalarNode } from './nodes.js';

const words = new Map<string, JsonScalar>();
for (const [value, spellings] of [
  [true, 'y Y yes Yes YES true True TRUE on On ON'],
  [false, 'n N no No NO false False FALSE off Off OFF'],
  [null, '~ null Null NULL'],
  [NaN, '.nan .NaN .NAN'],
  [Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'],
  [-Infinity, '-.inf -.Inf -.INF'],
] as const) {
  for (const spelling of spellings.split(' ')) words.set(spelling, value);
}
const longestWord = 5;
const startsWord = codesMatching(/[yntfo~.+-]/i);

const lastDigit = '9'.charCodeAt(0);
const numberLike = /^[-+.\d][-+.\da-fox_]*$/i;
const shortDecimal = /^[1-9]\d{0,14}$/;
const integer = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const decimal = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const fraction = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;
const timestamp =
  /^\d{4}-\d\d?-\d\d?([Tt]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(\.\d+)?)?$/;
const base64 = /^[A-Za-z\d+/]*={0,2}$/;

/** What kubectl makes of a scalar without quotes or tag: neither YAML 1.1 nor 1.2, but a blend. */
export function plainValue(text: string): JsonScalar {
  if (text === '') return null;
  const first = text.charCodeAt(0);
  const word = text.length <= longestWord && startsWord[first] === 1 ? words.get(text) : undefined;
  if (word !== undefined) return word;
  const mayBeNumber = first <= lastDigit && numberLike.test(text);
  return mayBeNumber ? (numberValue(text) ?? text) : text;
}

function numberValue(text: string): number | undefined {
  if (shortDecimal.test(text)) return Number(text);
  if (text.startsWith('.') && !fraction.test(text)) return undefined;
  const whole = integerValue(text);
  if (whole !== undefined) return Number(whole);
  const digits = text.replaceAll('_', '');
  return decimal.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}

/** Only what fits 64 bits counts as an integer. */
function integerValue(text: string): bigint | undefined {
  const [, sign, digits] = integer.exec(text.replaceAll('_', '')) ?? [];
  if (digits === undefined) return undefined;
  const significant = digits.replace(/^(0[xob]?)0*(?=.)/i, '$1');
  if (significant.length > 66) return undefined;
  const size = BigInt(significant.replace(/^0(?=\d)/, '0o'));
  if (sign === '-') return size <= 2n ** 63n ? -size : undefined;
  return size < 2n ** (sign === '+' ? 63n : 64n) ? size : undefined;
}

/** `!!int` for both of its spellings. */
function shortTag(tag: string): string {
  return tag.replace(/^!<tag:yaml\.org,2002:(.*)>$/, '!!$1');
}

/** The value of a tagged scalar, or undefined if it doesn't fit. Unknown tags give strings. */
export function taggedValue(tag: string, text: string): JsonScalar | undefined {
  const value = plainValue(text);
  switch (shortTag(tag)) {
    case '!!null':
      return value === null ? value : undefined;
    case '!!bool':
      return typeof value === 'boolean' ? value : undefined;
    case '!!int':
      return integerValue(text) === undefined || typeof value !== 'number' ? undefined : value;
    case '!!float':
      return typeof value === 'number' ? value : undefined;
    case '!!timestamp':
      return timestamp.test(text) ? text : undefined;
    case '!!binary':
      return decodeBase64(text.replaceAll(/[\r\n]/g, ''));
    default:
      return text;
  }
}

function decodeBase64(text: string): string | undefined {
  if (text.length % 4 !== 0 || !base64.test(text)) return undefined;
  return new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
}

/** The JSON key that a scalar becomes: `on` is "true" and `0x10` is "16". Null has none. */
export function keyName(value: JsonScalar, text: string): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value !== 'number') return value?.toString();
  const whole = integerValue(text);
  if (whole === undefined) return singlePrecision(value);
  return whole < 2n ** 63n ? String(whole) : undefined;
}

/** kubectl writes a fractional key with the fewest digits that tell 32-bit floats apart. */
function singlePrecision(value: number): string {
  const single = Math.fround(value);
  if (Number.isNaN(single)) return '.nan';
  if (!Number.isFinite(single)) return single > 0 ? '.inf' : '-.inf';
  let digits = 1;
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const size = Math.abs(shortest);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) return String(shortest);
  return shortest.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
}

export function isMergeKey({ text, style, tag }: ScalarNode): boolean {
  if (text !== '<<') return false;
  return tag === undefined ? style === 'plain' : tag === '!' || shortTag(tag) === '!!merge';
}

/** A handle such as `!a!` would need a directive, which kubectl splits off from the document. */
export function isTag(written: string): boolean {
  const address = /^!<(.+)>$/.exec(written)?.[1] ?? written;
  return (
    /^([\w;/?:@&=+$,.!~*'()[\]-]|%[\da-f]{2})+$/i.test(address) && !/^!([\w-]+!|!$)/.test(written)
  );
}
