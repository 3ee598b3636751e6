import {
  definitions,
  definitionsOf,
  findDefinition,
  type KindDefinition,
} from '@yurt-toolkit/schemas';
import {
  type Finding,
  joinWords,
  mapAt,
  quote,
  type Repair,
  type Settings,
  suggest,
  textAt,
} from '../../model/index.js';
import { checkStructure } from '../structure/check.js';
import { chooseTarget } from './target.js';

type Manifest = Readonly<Record<string, unknown>>;

export interface Recognition {
  /** What the author meant. Absent where that cannot be told, and then nothing more is checked. */
  readonly definition?: KindDefinition;
  readonly findings: readonly Finding[];
}

const kinds = [...new Set(definitions.map(({ kind }) => kind))];
const groups = [...new Set(definitions.map(({ group }) => group))];

/** Tells which OpenYurt kind and version an object is, or was meant to be. Others give nothing. */
export function recognise(object: Manifest, settings: Settings): Recognition | undefined {
  const apiVersion = textOf(object, 'apiVersion');
  const kind = textOf(object, 'kind');
  const exact = findDefinition(apiVersion, kind);
  if (exact !== undefined) return { definition: exact, findings: [] };
  if (apiVersion === '' && kind === '') return recogniseByFields(object, settings);
  if (!isOurs(apiVersion, kind)) return undefined;

  const likely = suggest(kind, kinds);
  const versions = definitions.filter((candidate) => candidate.kind === likely?.word);
  const findings: Finding[] = [];
  if (likely?.word !== kind) findings.push(unknownKind(kind, apiVersion));
  if (likely?.certain !== true) return { findings };

  const written = versions.find((candidate) => candidate.apiVersion === apiVersion);
  if (written !== undefined) return { definition: written, findings };
  const meant = meantVersions(object, apiVersion, versions, settings);
  findings.push(unknownApiVersion(apiVersion, likely.word, meant));
  return { definition: meant.length === 1 ? meant[0] : undefined, findings };
}

/** Other tools' files have no type either, so it takes a name, and a `spec` that one of ours has. */
function recogniseByFields(object: Manifest, settings: Settings): Recognition | undefined {
  const spec = mapAt(object, ['spec']);
  if (!textAt(object, ['metadata', 'name']) || Object.keys(spec).length === 0) return undefined;
  const fitting = definitions.filter((definition) => {
    // A NodePool takes any type, but a Service's does not make one.
    if (definition.kind === 'NodePool' && !/^(edge|cloud|)$/i.test(textAt(spec, ['type']) ?? ''))
      return false;
    const { target } = chooseTarget(definition, settings);
    const { findings } = checkStructure({ spec }, definition.shape, target, definition);
    return !findings.some(
      ({ rule, path }) => path[0] === 'spec' && path.length <= 2 && rule !== 'missing-field',
    );
  });
  if (fitting.length === 0) return undefined;
  const likely = joinWords([...new Set(fitting.map(({ kind }) => kind))], 'or');
  const message = `The resource has no "apiVersion" and no "kind". Its fields are those of a ${likely}. Add both lines.`;
  return { findings: [{ rule: 'missing-field', path: ['kind'], message }] };
}

/** A mis-cased key still tells the kind. The structure check then reports the key. */
function textOf(object: Manifest, key: string): string {
  const written = key in object ? key : suggest(key, Object.keys(object))?.word;
  const value = written === undefined ? undefined : object[written];
  return typeof value === 'string' ? value : '';
}

/** Other projects have a Gateway, a NodePool and a Device too, so the kind alone seldom decides. */
function isOurs(apiVersion: string, kind: string): boolean {
  const [group = ''] = apiVersion.split('/');
  if (groups.includes(group)) return true;
  const hasOwnDomain = group.includes('.') && !/yurt/i.test(group);
  if (hasOwnDomain && suggest(group, groups)?.certain !== true) return false;
  return kinds.some((ours) => ours.toLowerCase() === kind.toLowerCase());
}

/** The version that was misspelt or, failing that, those whose fields fit the object best. */
function meantVersions(
  object: Manifest,
  apiVersion: string,
  versions: readonly KindDefinition[],
  settings: Settings,
): readonly KindDefinition[] {
  const named = versions.filter(({ version }) => apiVersion.toLowerCase().endsWith(version));
  if (named.length > 0) return named;
  const faults = versions.map((definition) => {
    const { target, runs } = chooseTarget(definition, settings);
    if (!runs) return Infinity;
    const retyped = { ...object, apiVersion: definition.apiVersion, kind: definition.kind };
    return checkStructure(retyped, definition.shape, target, definition).findings.length;
  });
  const fewest = Math.min(...faults);
  return versions.filter((_, index) => faults[index] === fewest);
}

function setTo(key: string, value: string): Repair {
  return { title: `Set ${key} to ${value}`, changes: [{ action: 'set', path: [key], value }] };
}

function unknownKind(kind: string, apiVersion: string): Finding {
  const path = ['kind'];
  const inGroup = kinds.filter((candidate) =>
    definitionsOf(candidate).some(({ group }) => apiVersion.startsWith(group)),
  );
  const choices = `Use ${joinWords(inGroup.length > 0 ? inGroup : kinds, 'or')}.`;
  if (kind === '') {
    return { rule: 'missing-field', path, message: `The resource has no "kind". ${choices}` };
  }
  const likely = suggest(kind, kinds);
  const nextStep = likely ? `Did you mean ${quote(likely.word)}?` : choices;
  return {
    rule: 'unknown-kind',
    path,
    message: `${quote(kind)} is not an OpenYurt kind. ${nextStep}`,
    repair: likely?.certain ? setTo('kind', likely.word) : undefined,
  };
}

function unknownApiVersion(
  apiVersion: string,
  kind: string,
  meant: readonly KindDefinition[],
): Finding {
  const path = ['apiVersion'];
  const choices = meant.map((definition) => definition.apiVersion).reverse();
  const nextStep = `Use ${joinWords(choices, 'or')}.`;
  const repair = choices.length === 1 ? setTo('apiVersion', choices.join('')) : undefined;
  if (apiVersion === '') {
    const message = `The ${kind} has no "apiVersion". ${nextStep}`;
    return { rule: 'missing-field', path, message, repair };
  }
  const message = `No OpenYurt release serves ${kind} as ${quote(apiVersion)}. ${nextStep}`;
  return { rule: 'unknown-api-version', path, message, repair };
}
