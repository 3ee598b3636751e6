import { memoizeRecent, quote } from '../model/index.js';
import { checkUnique } from './field-checks.js';
import type { Field } from './field.js';

const dnsLabel = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/;
const dnsSubdomain = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;
const labelWord = /^[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?$/;

export const longestLabel = 63;
export const longestSubdomain = 253;

export function isDnsLabel(name: string): boolean {
  return name.length <= longestLabel && dnsLabel.test(name);
}

export function isDnsSubdomain(name: string): boolean {
  return name.length <= longestSubdomain && dnsSubdomain.test(name);
}

export function isLabelValue(value: string): boolean {
  return value === '' || isLabelWord(value);
}

/** The form of label and annotation keys: `name` or `example.com/name`. */
export const isQualifiedName = memoizeRecent((name: string): boolean => {
  const slash = name.indexOf('/');
  if (slash < 0) return isLabelWord(name);
  return isDnsSubdomain(name.slice(0, slash)) && isLabelWord(name.slice(slash + 1));
});

export function isConfigMapKey(key: string): boolean {
  const isPlain = key.length <= longestSubdomain && /^[\w.-]+$/.test(key);
  return isPlain && key !== '.' && !key.startsWith('..');
}

/** The server completes a prefix, so it may end in a dash. */
export function isNamePrefix(prefix: string): boolean {
  const isOpen = prefix.length > 1 && prefix.endsWith('-');
  return isDnsSubdomain(isOpen ? `${prefix.slice(0, -2)}a` : prefix);
}

function isLabelWord(word: string): boolean {
  return word.length <= longestLabel && labelWord.test(word);
}

interface Spelling {
  readonly longest: number;
  readonly stray: RegExp;
  readonly alphabet: string;
}

const spellings = {
  label: {
    longest: longestLabel,
    stray: /[^a-z0-9-]/u,
    alphabet: 'lowercase letters, digits and "-"',
  },
  subdomain: {
    longest: longestSubdomain,
    stray: /[^a-z0-9.-]/u,
    alphabet: 'lowercase letters, digits, "-" and "."',
  },
  word: { longest: longestLabel, stray: /[^\w.-]/u, alphabet: 'letters, digits, "-", "_" and "."' },
} as const satisfies Record<string, Spelling>;

/** Says why a name is refused and what to do, to follow a subject such as `The name "x"`. */
export function spellingFault(name: string, spelling: keyof typeof spellings): string {
  const { longest, stray, alphabet } = spellings[spelling];
  if (name === '') return `is empty. Use ${alphabet}.`;
  const character = stray.exec(name)?.[0];
  if (character !== undefined) return `contains ${quote(character)}. Use only ${alphabet}.`;
  if (name.length > longest) return `has ${name.length} characters. Shorten it to ${longest}.`;
  const hasGoodEnds = /^[a-z0-9]/i.test(name) && /[a-z0-9]$/i.test(name);
  return hasGoodEnds
    ? 'has a stray "." or "-". Put a letter or digit on both sides of each dot.'
    : 'starts or ends with punctuation. Start and end it with a letter or digit.';
}

export function qualifiedNameFault(name: string): string {
  const [prefix = '', word, ...rest] = name.split('/');
  if (word === undefined) return spellingFault(name, 'word');
  if (rest.length > 0) return 'has more than one "/". Write it as "example.com/name".';
  return isDnsSubdomain(prefix)
    ? `has a part after the "/" that ${spellingFault(word, 'word')}`
    : `has a prefix that ${spellingFault(prefix, 'subdomain')}`;
}

/** Checks a required name that may hold no dot. Returns whether it is valid. */
export function checkDnsLabel(name: string | undefined, field: Field): boolean {
  if (name !== undefined && isDnsLabel(name)) return true;
  reportName(name, field, 'label');
  return false;
}

/** Checks the name by which an entry of a list is known. Returns whether it is valid and new. */
export function checkUniqueLabel(
  name: string | undefined,
  field: Field,
  seen: Map<string, Field>,
  noun: string,
): boolean {
  return checkDnsLabel(name, field) && checkUnique(name ?? '', field, seen, noun);
}

/** Checks the required name of an object, or a host name. Returns whether it is valid. */
export function checkDnsSubdomain(name: string | undefined, field: Field): boolean {
  if (name !== undefined && isDnsSubdomain(name)) return true;
  reportName(name, field, 'subdomain');
  return false;
}

/** Checks a required name in the form of a label key. */
export function checkQualifiedName(name: string | undefined, field: Field): void {
  if (!name) field.missing();
  else if (!isQualifiedName(name)) {
    field.report('invalid-name', `The ${field.key} ${quote(name)} ${qualifiedNameFault(name)}`);
  }
}

export function reportName(
  name: string | undefined,
  field: Field,
  spelling: 'label' | 'subdomain',
): void {
  if (!name) field.missing();
  else field.report('invalid-name', `The name ${quote(name)} ${spellingFault(name, spelling)}`);
}
