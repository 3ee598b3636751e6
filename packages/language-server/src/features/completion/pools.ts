import { choosePools, type Pool } from '@yurt-toolkit/core/kinds';
import { groupBy, ownValue, quoteSome } from '@yurt-toolkit/core/model';
import { patternOf } from '../pools/mentions.js';
import type { Place, ValueSuggestion } from './suggestion.js';
import { templateOwner } from './template.js';

/** The workspace's pools, after those that the resource, or an overrider's subject, runs in. */
export function poolNames(place: Place): ValueSuggestion[] {
  const owner = templateOwner(place);
  const own = [
    ...(owner?.textsAt(['spec', 'pools']) ?? []),
    ...(owner?.textsAt(['spec', 'topology', 'pools'], 'name') ?? []),
  ];
  const known = knownPools(place);
  const details = new Map(
    known.map(({ name, entry }) => [name, `${entry?.resource.spec?.type ?? 'Edge'} NodePool`]),
  );
  const names = [...new Set([...own, ...details.keys()])];
  const suggestions = names.map((value) => ({ value, detail: details.get(value) }));
  return place.object.kind === 'YurtAppOverrider'
    ? [...suggestions, { value: '*', detail: 'Every pool' }]
    : suggestions;
}

/** Whether the map at a place holds labels of NodePools, or selects by them. */
export function isPoolLabelMap({ object, path }: Place): boolean {
  const pattern = patternOf(path);
  return (
    pattern.endsWith('nodepoolSelector.matchLabels') ||
    (object.kind === 'NodePool' && pattern === 'metadata.labels')
  );
}

export function poolLabelKeys(place: Place): ValueSuggestion<string>[] {
  return onWhichPools(place, ({ labels }) => Object.keys(labels));
}

export function poolLabelValues(place: Place, key: string): ValueSuggestion[] {
  return onWhichPools(place, ({ labels }) => {
    const value = ownValue(labels, key);
    return value === undefined ? [] : [value];
  });
}

/** Each text that some pool has, with the pools that have it. */
export function onWhichPools(
  place: Place,
  textsOf: (pool: Pool) => string[],
): ValueSuggestion<string>[] {
  // A NodePool's own labels are only what is being typed.
  const self =
    place.object.kind === 'NodePool' ? place.object.textAt(['metadata', 'name']) : undefined;
  const others = knownPools(place).filter(({ name }) => name !== self);
  return [...groupBy(others, textsOf)].map(([value, pools]) => ({
    value,
    detail: `On ${quoteSome(pools.map(({ name }) => name))}`,
  }));
}

function knownPools({ context, target }: Place): Pool[] {
  return choosePools([], {}, context.environment.generousScope, target);
}
