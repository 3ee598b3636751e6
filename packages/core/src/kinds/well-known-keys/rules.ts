import { hasTrait } from '@yurt-toolkit/schemas';
import { Field } from '../../kubernetes/index.js';
import {
  isObject,
  type Path,
  quote,
  renameTo,
  type Repair,
  suggest,
  valueAt,
} from '../../model/index.js';
import { type Context, nameOf } from '../shared/rule.js';
import type { Section, WellKnownKey } from './key.js';
import { type KeyPlace, keyPlaces, partsByType } from './places.js';

const sections: readonly Section[] = ['labels', 'annotations'];
/** Most keys are none of ours, and this is the quick way to pass over them. */
const looksLikeOurs = /yurt|openy|penyu/i;

/** Checks OpenYurt's labels and annotations on any object, which may be of any shape. */
export function checkWellKnownKeys(object: unknown, context: Context): void {
  if (!isObject(object)) return;
  const { apiVersion, kind } = object;
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return;
  for (const [path, place] of partsByType.get(`${apiVersion} ${kind}`) ?? []) {
    checkPart(valueAt(object, path), path, place, context);
  }
}

function checkPart(object: unknown, path: Path, place: KeyPlace, context: Context): void {
  const { holder = 'metadata' } = place;
  const metadata = isObject(object) ? object[holder] : undefined;
  if (!isObject(metadata)) return;
  for (const section of sections) {
    const entries = metadata[section];
    if (!isObject(entries)) continue;
    for (const key of Object.keys(entries)) {
      if (!looksLikeOurs.test(key)) continue;
      const field = Field.of([...path, holder, section, key], context.report);
      const known = place.keys.find((each) => each.key === key && each.section === section);
      if (known !== undefined) checkUse(known, entries[key], field, object, context);
      else if (!checkPlace(key, place, field)) checkSpelling(key, section, place, entries, field);
    }
  }
}

function checkUse(
  { only, check }: WellKnownKey,
  value: unknown,
  field: Field,
  object: unknown,
  context: Context,
): void {
  if (typeof value === 'boolean' || typeof value === 'number') {
    const inQuotes: Repair = {
      title: 'Put it in quotes',
      changes: [{ action: 'quote', path: field.path }],
    };
    const repair = typeof value === 'boolean' ? field.changeTo(String(value)) : inQuotes;
    const message = `Labels and annotations take text, and the API server refuses this ${typeof value}. Put it in quotes.`;
    field.report('unquoted-string', message, { repair });
  } else if (typeof value !== 'string' && value !== null) {
    const message =
      'Labels and annotations take text, not a list or a map. Write one quoted string.';
    field.report('wrong-type', message);
  } else if (only !== undefined && !hasTrait(context.target, only.trait)) {
    const message = `${nameOf(context.target)} does not read this key. ${only.otherwise}`;
    field.report('key-of-other-release', message, { anchor: 'key' });
  } else {
    check({ value: value ?? '', field, object, context });
  }
}

/** Returns whether the key is one that OpenYurt reads somewhere else. */
function checkPlace(key: string, place: KeyPlace, field: Field): boolean {
  for (const home of keyPlaces) {
    const known = home.keys.find((each) => each.key === key);
    if (known === undefined) continue;
    // People also tag other objects with a node's labels, to say where they belong.
    if (home !== place && known.section === 'labels') return true;
    const message = `OpenYurt reads ${key} only among the ${known.section} of ${home.noun}. Move it there.`;
    field.report('misplaced-key', message, { anchor: 'key' });
    return true;
  }
  return false;
}

function checkSpelling(
  typed: string,
  section: Section,
  place: KeyPlace,
  entries: object,
  field: Field,
): void {
  const keys = place.keys.filter((each) => each.section === section).map(({ key }) => key);
  const withOtherPrefix = keys.find((key) => withoutPrefix(key) === withoutPrefix(typed));
  const likely = suggest(typed, keys) ?? { word: withOtherPrefix, certain: false };
  if (likely.word === undefined || Object.hasOwn(entries, likely.word)) return;
  const message = `OpenYurt does not read ${quote(typed)}. Did you mean ${quote(likely.word)}?`;
  const repair = likely.certain ? renameTo(field.path, likely.word) : undefined;
  field.report('misspelt-key', message, { anchor: 'key', repair });
}

function withoutPrefix(key: string): string {
  return key.slice(key.indexOf('/') + 1).toLowerCase();
}
