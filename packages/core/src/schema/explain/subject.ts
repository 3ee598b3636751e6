import {
  definitions,
  definitionsOf,
  type Kind,
  type KindDefinition,
  releaseOf,
} from '@yurt-toolkit/schemas';
import { joinWords, quote, type Settings, suggestOr, UserError } from '../../model/index.js';

const definitionByAlias = new Map(
  definitions.flatMap((definition) =>
    [definition.kind.toLowerCase(), definition.plural, ...definition.shortNames].map(
      (alias) => [alias, definition] as const,
    ),
  ),
);

/** Reads `KIND[.GROUP].FIELD...`. Indexes and keys, as in a finding's `pools[0]`, are passed over. */
export function parseSubject(text: string): { kind: Kind; names: string[] } {
  const dotted = text.trim().replaceAll(/\[[^[\]]*\]/g, '');
  const [alias = '', ...names] = dotted.split('.').filter((step) => !/^\d*$/.test(step));
  const definition = definitionByAlias.get(alias.toLowerCase());
  if (definition === undefined) throw unknownKind(alias);
  const group = definition.group.split('.');
  const hasGroup = group.every((label, index) => label === names[index]);
  return { kind: definition.kind, names: hasGroup ? names.slice(group.length) : names };
}

function unknownKind(alias: string): UserError {
  const kinds = [...new Set(definitions.map(({ kind }) => kind.toLowerCase()))];
  const advice = `Start the path with ${joinWords(kinds, 'or')}.`;
  const nextStep = suggestOr(alias, definitionByAlias.keys(), advice);
  return new UserError(`${quote(alias)} is not an OpenYurt kind. ${nextStep}`);
}

/** A kind's versions, the likeliest first: the one that the target runs, then the newest. */
export function versionsByLikelihood(kind: Kind, { openyurt }: Settings): KindDefinition[] {
  const newestFirst = definitionsOf(kind).toReversed();
  if (openyurt === 'auto' || openyurt === 'embedded') return newestFirst;
  const rank = ({ native, served }: KindDefinition): number =>
    Number(native.includes(releaseOf(openyurt))) + Number(served.includes(releaseOf(openyurt)));
  return newestFirst.sort((one, other) => rank(other) - rank(one));
}

/** Finds a version that is named with or without its group. */
export function findVersion(kind: Kind, wanted: string): KindDefinition {
  const versions = definitionsOf(kind).toReversed();
  const found = versions.find(({ version, apiVersion }) => [version, apiVersion].includes(wanted));
  if (found !== undefined) return found;
  const all = versions.map(({ apiVersion }) => apiVersion);
  const choices = joinWords(all, 'or');
  throw new UserError(`No OpenYurt release serves ${kind} as ${quote(wanted)}. Use ${choices}.`);
}
