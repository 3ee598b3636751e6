import { isDnsSubdomain } from '../../../kubernetes/index.js';
import type { WorkloadResource } from './resource.js';

/** Kubernetes' letters for generated names: with no vowels they spell no words. */
const alphabet = 'bcdfghjklmnpqrstvwxz2456789';
const longestPrefix = 58;
export const suffixLength = 5;

const encoder = new TextEncoder();

/** The 32-bit FNV-1 hash of a text's UTF-8 bytes. */
export function fnv32(text: string): number {
  let hash = 0x811c9dc5;
  for (const byte of encoder.encode(text)) hash = Math.imul(hash, 0x01000193) ^ byte;
  return hash >>> 0;
}

/** How a revision's name spells a hash: each decimal digit becomes a letter of the alphabet. */
export function spellHash(hash: number): string {
  return String(hash).replaceAll(/\d/g, (digit) =>
    alphabet.charAt(digit.charCodeAt(0) % alphabet.length),
  );
}

/** What OpenYurt passes as `generateName`, cut as the API server cuts it. */
export function workloadPrefix(owner: string, pool: string): string {
  const prefix = isDnsSubdomain(`${owner}-${pool}`) ? `${owner}-${pool}-` : `${owner}-`;
  return prefix.slice(0, longestPrefix);
}

export function hasGeneratedSuffix(name: string): boolean {
  return Array.from(name.slice(-suffixLength)).every((letter) => alphabet.includes(letter));
}

/** Looks like a generated name, but is the same every time, so that no create is ever repeated. */
export function workloadName({ kind, metadata }: WorkloadResource, pool: string): string {
  const owner = metadata.name ?? '';
  let hash = fnv32(`${pool}/${owner}/${kind}`);
  let name = workloadPrefix(owner, pool);
  for (let place = 0; place < suffixLength; place++) {
    name += alphabet.charAt(hash % alphabet.length);
    hash = Math.floor(hash / alphabet.length);
  }
  return name;
}
