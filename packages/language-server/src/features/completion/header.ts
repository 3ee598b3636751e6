// What is offered before a document says what it is.
import { groupBy, ourGroup, type Settings } from '@yurt-toolkit/core/model';
import { definitions, definitionsOf, type KindDefinition, releaseOf } from '@yurt-toolkit/schemas';
import type { WrittenObject } from '../../manifest/written-object.js';
import { nativeDefinitions } from '../snippets/index.js';
import { probe } from './cursor.js';
import type { KeySuggestion, ValueSuggestion } from './suggestion.js';

const headerKeys = ['apiVersion', 'kind'];
const commonKeys: readonly unknown[] = [...headerKeys, 'metadata', 'spec', probe];

/** A kind alone does not tell, since other tools have a Gateway or a NodePool too. */
export function namesOpenYurt({ apiVersion, kind }: WrittenObject): boolean {
  return ourGroup.test(apiVersion) || kind.startsWith('Yurt');
}

/** Whether an object of no known kind may yet become one of ours. */
function isUndecided(object: WrittenObject): boolean {
  const { apiVersion, kind } = object;
  if (ourGroup.test(apiVersion)) return true;
  const isOpen = (text: string): boolean => text === '' || text === probe;
  if (!isOpen(apiVersion)) return false;
  if (!isOpen(kind)) return definitionsOf(kind).length > 0;
  return object.stepsAt([]).every((step) => commonKeys.includes(step));
}

export function headerKeySuggestions(object: WrittenObject): KeySuggestion[] {
  const missing = isUndecided(object) ? headerKeys.filter((key) => !object.has([key])) : [];
  return missing.map((key) => ({ key, shape: { type: 'string' }, required: true }));
}

/** The kinds that go with the `apiVersion` that is written, or the other way round. */
export function headerValues(
  object: WrittenObject,
  key: 'apiVersion' | 'kind',
  settings: Settings,
): ValueSuggestion[] {
  if (!isUndecided(object)) return [];
  const other = key === 'kind' ? 'apiVersion' : 'kind';
  const offered = servedDefinitions(settings);
  const fitting = offered.filter((definition) => definition[other] === object[other]);
  const isNarrowed = fitting.length > 0 || definitionsOf(object.kind).length > 0;
  const byValue = groupBy(isNarrowed ? fitting : offered, (definition) => [definition[key]]);
  return [...byValue].map(([value, [first]]) => ({
    value,
    documentation: key === 'kind' ? first.description : undefined,
  }));
}

/** Those that need no conversion come first. */
function servedDefinitions(settings: Settings): KindDefinition[] {
  const { openyurt } = settings;
  const isServed = ({ served }: KindDefinition): boolean =>
    served.some((release) => release === releaseOf(openyurt));
  return [...nativeDefinitions(settings), ...definitions.filter(isServed)];
}
