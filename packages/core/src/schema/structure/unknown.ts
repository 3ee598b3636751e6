import { hasField, type ObjectShape } from '@yurt-toolkit/schemas';
import {
  type Finding,
  formatPath,
  joinWords,
  ownValue,
  quote,
  renameTo,
} from '../../model/index.js';
import { findHomes, type Home } from './homes.js';
import { likelyField } from './likely.js';
import { explainNewerKubernetes, explainOtherApiVersion, explainOtherTarget } from './versions.js';
import type { Walk } from './walk.js';

interface Explanation {
  readonly finding: Finding;
  /** The absent field that the key is taken for. */
  readonly standsFor?: string;
}

const namesPools = /^((node)?pools?|topology)$/i;
const mostFieldsListed = 8;
const mostHomesListed = 3;

/** Says what is wrong with a key that the current object does not have, surest cause first. */
export function explainUnknownField(
  key: string,
  value: unknown,
  siblings: Readonly<Record<string, unknown>>,
  shape: ObjectShape,
  walk: Walk,
): Explanation {
  const field = shape.fields.get(key);
  if (field !== undefined) return { finding: explainOtherTarget(key, field, walk) };

  const path = walk.here(key);
  const cause = `${quote(key)} is not a field ${location(walk)}.`;
  const unknown = (advice: string): Finding => {
    return { rule: 'unknown-field', path, anchor: 'key', message: `${cause} ${advice}` };
  };
  const misspelt = (word: string, advice: string): Finding => {
    return { meant: [walk.here(word)], ...unknown(advice) };
  };
  if (walk.definition?.kind === 'YurtAppDaemon' && walk.path.length === 1 && namesPools.test(key)) {
    walk.recordHome(walk.here('nodepoolSelector'));
    const advice =
      'A YurtAppDaemon chooses pools by label. Use "nodepoolSelector", or a YurtAppSet.';
    return { finding: unknown(advice) };
  }
  if (key === 'sops' && walk.path.length === 0) {
    const advice = 'SOPS needs it to decrypt the file. Apply the output of "sops decrypt" instead.';
    return { finding: unknown(advice) };
  }
  const likely = likelyField(key, value, shape, walk.target);
  const isTaken = likely !== undefined && ownValue(siblings, likely.word) !== undefined;
  const standsFor = isTaken ? undefined : likely?.word;

  const ofOtherVersion = explainOtherApiVersion(key, standsFor, walk);
  if (standsFor !== undefined && likely?.certain) {
    const finding = ofOtherVersion ?? misspelt(standsFor, `Did you mean ${quote(standsFor)}?`);
    // An empty key of the right name is still in the text, and renaming would repeat it.
    if (ownValue(walk.frames.at(-1)?.value, standsFor) === null) return { finding, standsFor };
    return { finding: { ...finding, repair: renameTo(path, standsFor) }, standsFor };
  }

  const homes = findHomes(key, value, walk);
  const mayBeNew = shape.owner === 'kubernetes' && !likely?.certain && !isPlainlyHome(homes, walk);
  const ofNewerServer = mayBeNew ? explainNewerKubernetes(key, path, walk.target) : undefined;
  if (ofNewerServer) return { finding: { ...ofNewerServer, anchor: 'key' } };

  const [home] = homes;
  const movedOneLevel = homes.length === 1 && home?.distance === 1;
  if (ofOtherVersion && !movedOneLevel) return { finding: ofOtherVersion, standsFor };
  if (home !== undefined && (standsFor === undefined || isPlainlyHome(homes, walk))) {
    walk.recordHome(home.path);
    const message = `${cause} Move it ${describeHomes(homes)}.`;
    const meant = homes.map((each) => each.path);
    return { finding: { rule: 'misplaced-field', path, anchor: 'key', message, meant } };
  }
  if (standsFor !== undefined) {
    return { finding: unknown(`Did you mean ${quote(standsFor)}?`), standsFor };
  }
  if (likely?.certain) {
    return { finding: misspelt(likely.word, `Merge it into ${quote(likely.word)}, or remove it.`) };
  }
  // A place that is filled already is no advice, but it shows whether the field adds anything.
  const meant = findHomes(key, value, walk, 'all').map((each) => each.path);
  return { finding: { ...unknown(listFields(shape, walk)), ...(meant.length > 0 && { meant }) } };
}

/** A single place one level away, in a block that is in use, outweighs a similar name. */
function isPlainlyHome(homes: readonly Home[], walk: Walk): boolean {
  const [home] = homes;
  if (home === undefined || homes.length > 1 || home.distance > 1) return false;
  const block = home.path[walk.path.length];
  return typeof block !== 'string' || ownValue(walk.frames.at(-1)?.value, block) !== undefined;
}

function location(walk: Walk): string {
  const key = walk.path.findLast((step) => typeof step === 'string');
  const isWhole = walk.definition !== undefined || walk.frames[0]?.value.kind !== undefined;
  if (key === undefined) return isWhole ? 'at the top level' : 'of this value';
  return typeof walk.path.at(-1) === 'number' ? `of an item of ${quote(key)}` : `of ${quote(key)}`;
}

function describeHomes(homes: readonly Home[]): string {
  const places = homes.slice(0, mostHomesListed).map(({ path }) => {
    const parent = path.slice(0, -1);
    if (parent.length === 0) return 'to the top level';
    return typeof parent.at(-1) === 'number'
      ? `into an item of ${formatPath(parent.slice(0, -1))}`
      : `under ${formatPath(parent)}`;
  });
  return joinWords(places, 'or');
}

function listFields(shape: ObjectShape, walk: Walk): string {
  const names = [...shape.fields]
    .filter(([name, field]) => name !== 'status' && hasField(field, walk.target))
    .map(([name]) => quote(name));
  if (names.length === 0 || names.length > mostFieldsListed) {
    return 'Remove it, or correct its name.';
  }
  return `Remove it, or use ${joinWords(names, 'or')}.`;
}
