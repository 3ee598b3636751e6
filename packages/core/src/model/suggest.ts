import { quote } from './wording.js';

export interface Suggestion {
  readonly word: string;
  /** Whether nothing else could have been meant, so that a repair may use it. */
  readonly certain: boolean;
}

/** Past these there is no suggestion, so that the search never grows with the input. */
export const mostCandidates = 500;
const longestWord = 128;

/** The candidate that `typed` most likely stands for. */
export function suggest(typed: string, candidates: Iterable<string>): Suggestion | undefined {
  if (typed.length > longestWord) return undefined;
  const folded = fold(typed);
  const tolerance = Math.min(3, Math.floor((folded.length + 1) / 4));
  let best: string[] = [];
  let bestDistance = tolerance;
  for (const candidate of fewOf(candidates)) {
    const other = fold(candidate);
    if (Math.abs(other.length - folded.length) > bestDistance) continue;
    const distance = editDistance(folded, other, bestDistance);
    if (distance < bestDistance) best = [];
    if (distance <= bestDistance) {
      best.push(candidate);
      bestDistance = distance;
    }
  }
  const [word] = best;
  if (word === undefined) return undefined;
  // "web-2" is a sibling of "web-1" or "web" at least as often as a slip for it.
  const isSlip =
    bestDistance === 0 ||
    (bestDistance === 1 && folded.length > 3 && digitsOf(folded) === digitsOf(word));
  return { word, certain: best.length === 1 && isSlip };
}

/** A message's next step: the likely candidate as a question, or else `advice`. */
export function suggestOr(typed: string, candidates: Iterable<string>, advice: string): string {
  const likely = suggest(typed, candidates);
  return likely ? `Did you mean ${quote(likely.word)}?` : advice;
}

function fewOf(candidates: Iterable<string>): string[] {
  const few: string[] = [];
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > mostCandidates) return [];
    if (candidate.length <= longestWord) few.push(candidate);
  }
  return few;
}

function digitsOf(word: string): string {
  return word.replaceAll(/\D/g, '');
}

/** Evens out case, separators, full-width letters and the invisible characters of pasted text. */
function fold(word: string): string {
  return word
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[-_ \u00ad\u200b-\u200f\u2060\ufeff]/g, '');
}

/** Insertions, deletions, substitutions and swaps of neighbours each count as one. Infinity past `most`. */
function editDistance(from: string, to: string, most: number): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const differs = from[row - 1] === to[column - 1] ? 0 : 1;
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (above[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (above[column - 1] ?? Infinity) + differs,
        swapped ? (twoAbove[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    if (current.every((distance) => distance > most)) return Infinity;
    twoAbove = above;
    above = current;
  }
  return above[to.length] ?? 0;
}
