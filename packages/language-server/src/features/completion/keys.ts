import { nodeLabel } from '@yurt-toolkit/core/model';
import { describeField } from '@yurt-toolkit/core/schema';
import type { MapShape, ObjectShape, Shape } from '@yurt-toolkit/schemas';
import { patternOf } from '../pools/mentions.js';
import { isPoolLabelMap, poolLabelKeys } from './pools.js';
import type { KeySuggestion, Place } from './suggestion.js';

/** The rest of an object's metadata is written by the API server. */
const authoredMetadata = [
  'name',
  'generateName',
  'namespace',
  'labels',
  'annotations',
  'finalizers',
  'ownerReferences',
];

/** The keys that the map at a place still lacks, required ones first. */
export function keySuggestions(place: Place, shape: Shape): KeySuggestion[] {
  const present = new Set(place.object.stepsAt(place.path));
  const all = shape.type === 'object' ? fieldsOf(shape, place) : [];
  if (shape.type === 'map') all.push(...mapKeys(shape, place));
  return all
    .filter(({ key }) => !present.has(key))
    .sort((left, right) => Number(right.required ?? false) - Number(left.required ?? false));
}

function fieldsOf(shape: ObjectShape, { target }: Place): KeySuggestion[] {
  return [...shape.fields].flatMap(([key, field]) => {
    const described = describeField(shape, key, target);
    const isAuthored =
      shape.name === 'ObjectMeta'
        ? authoredMetadata.includes(key)
        : !field.embeddedOnly && !(key === 'status' && field.shape.type === 'object');
    if (!described?.available || !isAuthored) return [];
    const { type, required, description } = described;
    const detail = required ? `${type}, required` : type;
    return { key, shape: field.shape, required, detail, documentation: description };
  });
}

function mapKeys({ values }: MapShape, place: Place): KeySuggestion[] {
  if (isPoolLabelMap(place)) {
    return poolLabelKeys(place).map(({ value, detail }) => ({ key: value, shape: values, detail }));
  }
  const pattern = patternOf(place.path);
  if (/\.resources\.(limits|requests)$/.test(pattern)) {
    const isClaim = pattern.includes('volumeClaimTemplate');
    return (isClaim ? ['storage'] : ['cpu', 'memory']).map((key) => ({ key, shape: values }));
  }
  const selectsNodes = place.path.slice(-2).includes('nodeSelector');
  return selectsNodes ? [{ key: nodeLabel, shape: values, detail: "A node's pool" }] : [];
}
