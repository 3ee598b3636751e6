// Finds where near-copies differ only in their site's own values, so that one patch serves all.
import type { Workload } from '../../kinds/index.js';
import { filledWith, substitute } from '../../kinds/shared/render/placeholders.js';
import { withValue } from '../../kubernetes/index.js';
import { groupBy, type Path, scalarsIn } from '../../model/index.js';

export interface Copy {
  readonly pool: string;
  readonly workload: Workload;
  /** What each placeholder stands for in its pool. Of two that fit, the earlier is taken. */
  readonly values: ReadonlyMap<string, string>;
}

interface Mention {
  readonly copy: number;
  readonly path: Path;
  readonly text: string;
}

/** What the template has where every pool gets a value of its own. */
const filler = 'per-pool';

/** Each copy's workload, with a placeholder wherever that makes more of them agree. */
export function withPlaceholders(
  copies: readonly Copy[],
  isAllowedAt: (path: Path) => boolean,
): Workload[] {
  const isWanted = (value: unknown, path: () => Path): boolean =>
    typeof value === 'string' && isAllowedAt(path());
  const mentions = copies.flatMap(({ workload }, copy) =>
    scalarsIn(workload, isWanted).map(({ path, value }) => ({ copy, path, text: String(value) })),
  );
  const spellingsOf = ({ copy, text }: Mention): string[] => [
    text,
    ...[...(copies[copy]?.values ?? [])].flatMap(([placeholder, value]) =>
      value !== '' && text.includes(value) ? replaceWords(text, value, placeholder) : [],
    ),
  ];
  const keyOf = ({ path }: Mention, spelling: string): string =>
    JSON.stringify([path.filter((step) => typeof step === 'string'), spelling]);
  const groups = groupBy(mentions, (one) => spellingsOf(one).map((text) => keyOf(one, text)));
  const sharers = new Map(
    [...groups].map(([key, group]) => [key, new Set(group.map(({ copy }) => copy)).size]),
  );

  const workloads = copies.map(({ workload }) => workload);
  for (const mention of mentions) {
    const agreement = (text: string): number => sharers.get(keyOf(mention, text)) ?? 0;
    const best = spellingsOf(mention).reduce((a, b) => (agreement(b) > agreement(a) ? b : a));
    const workload = workloads[mention.copy];
    if (workload && best !== mention.text) {
      workloads[mention.copy] = withValue(workload, mention.path, best);
    }
  }
  return workloads;
}

/** Nothing replaces a placeholder in the template itself. */
export function withoutPlaceholders(template: Workload): Workload {
  return substitute(template, (text) => filledWith(filler, text)) as Workload;
}

/** Leaves `word` alone where it is a part of a longer one. */
function replaceWords(text: string, word: string, replacement: string): string {
  return text.replaceAll(word, (_, at: number) => {
    const neighbours = text.charAt(at - 1) + text.charAt(at + word.length);
    return /[a-z0-9]/i.test(neighbours) ? word : replacement;
  });
}
