// Which pool each of several near-copies is for.
import type { LabelSelector } from '@yurt-toolkit/schemas';
import { choosePools } from '../../kinds/index.js';
import { groupBy, quote, quoteSome, UserError } from '../../model/index.js';
import type { Judging } from './combine.js';
import { describeOriginal, type Original } from './originals.js';

export interface PoolChoice {
  /** Of the set. */
  readonly name: string;
  readonly pools: readonly string[];
  readonly selector: LabelSelector | undefined;
}

interface Sites {
  readonly originals: ReadonlyMap<string, Original>;
  /** What `spec.pools` must list. */
  readonly pools: readonly string[];
  readonly notes: readonly string[];
}

/** Stands for every pool where one workload serves them all. */
const anyPool = 'each';

const forOthers =
  "Any other pool gets the template. Where the workloads differ it has the commonest value, or the first one's, so check that it suits a new site.";

export function sitesOf(
  originals: readonly Original[],
  { name, pools: listed, selector }: PoolChoice,
  { scope, target }: Judging,
): Sites {
  const [only] = originals;
  if (only && originals.length === 1) {
    const own = listed.length === 0 && !selector && only.pinnedTo ? [only.pinnedTo] : listed;
    return { originals: new Map([[own[0] ?? anyPool, only]]), pools: own, notes: [] };
  }
  const selected = choosePools([], selector, scope, target).map((pool) => pool.name);
  const chosen = [...listed, ...selected];
  const known =
    chosen.length > 0 ? chosen : choosePools([], {}, scope, target).map((pool) => pool.name);
  const { pools, evidence } = pairWithPools(originals, name, known, listed);
  const covered = new Set(chosen);
  const left = pools.filter((pool) => !covered.has(pool));
  if (chosen.length > 0 && left.length > 0) {
    throw new UserError(
      `There are workloads for pools that are not chosen: ${quoteSome(left)}. Choose those pools too, or leave their workloads out.`,
    );
  }
  const paired = new Map(originals.map((original, at) => [pools[at] ?? '', original]));
  const examples = [...paired]
    .slice(0, 3)
    .map(([pool, one]) => `${quote(pool)} for ${describeOriginal(one)}`);
  const plain = chosen.filter((pool) => !paired.has(pool));
  return {
    originals: paired,
    pools: listed.length > 0 || selector ? listed : pools,
    notes: [
      `Each workload's pool was found from ${evidence}: ${examples.join(', ')}${paired.size > examples.length ? ' and so on' : ''}.`,
      ...(plain.length > 0 ? [`No workload was given for ${quoteSome(plain)}.`] : []),
      ...(plain.length > 0 || selector ? [forOthers] : []),
    ],
  };
}

interface Pairing {
  /** One for each original, in their order. */
  readonly pools: readonly string[];
  /** What told them, to follow "from". */
  readonly evidence: string;
}

type Clue = readonly [evidence: string, read: (original: Original) => string | undefined];

const clues: readonly Clue[] = [
  ['its name', ({ name }) => name],
  ['its namespace', ({ namespace }) => namespace],
  ['the name of its file', ({ place }) => place.document.file.replace(/\.\w+$/, '')],
];

/** `known` are the pools to choose from, if there are any, and `listed` those that the user named. */
function pairWithPools(
  originals: readonly Original[],
  setName: string,
  known: readonly string[],
  listed: readonly string[],
): Pairing {
  const pinned = originals.flatMap(({ pinnedTo }) => pinnedTo ?? []);
  if (pinned.length === originals.length) {
    const byPool = groupBy(originals, ({ pinnedTo = '' }) => [pinnedTo]);
    const shared = [...byPool].find(([, all]) => all.length > 1);
    if (!shared) return { pools: pinned, evidence: 'its node selector or affinity' };
    const [pool, rivals] = shared;
    throw new UserError(
      `${rivals.slice(0, 2).map(describeOriginal).join(' and ')} both run in the pool ${quote(pool)}. Give one workload for each pool.`,
    );
  }
  const fits = (pools: readonly (string | undefined)[]): pools is string[] =>
    new Set(pools).size === originals.length &&
    originals.every(
      ({ pinnedTo }, index) => pools[index] && (pinnedTo ?? pools[index]) === pools[index],
    );
  const names = new Set(known);
  for (const [evidence, read] of clues) {
    const texts = originals.map((original) => read(original) ?? '');
    const pools =
      names.size > 0 ? texts.map((text) => poolNamedIn(text, names)) : whatDiffers(texts, setName);
    if (fits(pools)) return { pools, evidence };
  }
  const strays = originals.filter((one) =>
    clues.every(([, read]) => poolNamedIn(read(one) ?? '', names) === undefined),
  );
  const isHinted = strays.length < originals.length;
  // Where only some are named after a pool, a name is more likely misspelt than meant in order.
  if (listed.length === originals.length && !isHinted && fits(listed)) {
    return { pools: listed, evidence: 'the order of --pools' };
  }
  const unclear = quoteSome((strays.length > 0 ? strays : originals).map(({ name }) => name));
  throw new UserError(
    `Cannot tell which pool each workload is for: ${unclear}. Put the pool's name into the name of each workload or of its file, or give each the nodeSelector "apps.openyurt.io/nodepool: POOL".`,
  );
}

/** Words, with the punctuation between them at the odd places. */
function piecesOf(text: string): string[] {
  return text.split(/([^a-z0-9]+)/i);
}

/** The longest run of whole words that is a pool's name. */
function poolNamedIn(text: string, pools: ReadonlySet<string>): string | undefined {
  const pieces = piecesOf(text);
  let longest = '';
  for (let start = 0; start < pieces.length; start += 2) {
    for (let end = start + 1; end <= pieces.length; end += 2) {
      const run = pieces.slice(start, end).join('');
      if (pools.has(run) && run.length >= longest.length) longest = run;
    }
  }
  return longest || undefined;
}

/** What is left of each without the set's name or, failing that, the words that all have. */
function whatDiffers(texts: readonly string[], setName: string): readonly string[] {
  const names = withoutSharedEnds(texts, '/');
  const [prefix, suffix] = [`${setName}-`, `-${setName}`];
  if (names.every((name) => name.startsWith(prefix))) {
    return names.map((name) => name.slice(prefix.length));
  }
  if (names.every((name) => name.endsWith(suffix))) {
    return names.map((name) => name.slice(0, -suffix.length));
  }
  return withoutSharedEnds(names, '-');
}

function withoutSharedEnds(texts: readonly string[], separator: '/' | '-'): readonly string[] {
  const lists = texts.map((text) => text.split(separator));
  for (const place of [0, -1]) {
    const isShared = lists.every(
      (list) => list.length > 1 && list.at(place) === lists[0]?.at(place),
    );
    const rest = lists.map((list) => list.toSpliced(place, 1).join(separator));
    // In "shop-001", the word belongs to the pool's name.
    const leavesNumbers = separator === '-' && rest.some((text) => /^\d/.test(text));
    if (isShared && !leavesNumbers) return withoutSharedEnds(rest, separator);
  }
  return texts;
}
