import type { Target } from '@yurt-toolkit/schemas';
import { type Change, deepEqual, isObject, type Json, valueAt } from '../../../model/index.js';
import { applyEdits, parseTree, toYaml } from '../../../yaml/index.js';
import { withSortedKeys } from '../../shared/conversion/digest.js';
import { annotationOf, without } from '../../shared/conversion/fields.js';
import { edgexKeys } from './keys.js';
import {
  type Component,
  Malformed,
  mapWith,
  nameOfPart,
  type Parts,
  PartsReader,
  type Variables,
} from './parts.js';
import { readYaml } from './yaml.js';

/** The ConfigMap in which users may edit what a namespace's PlatformAdmins deploy. */
export interface Framework extends Parts {
  readonly text: string;
  /** Absent on one that OpenYurt or a user wrote. */
  readonly edition?: string | undefined;
  /** A sentence on each field that is passed over. */
  readonly remarks: readonly string[];
}

export const emptyFramework: Framework = { text: '', components: [], configMaps: [], remarks: [] };

const sections = ['components', 'configMaps'] as const;

/** Throws `Malformed`. */
export function readFramework(configMap: unknown, target: Target): Framework {
  const text = valueAt(configMap, ['data', 'framework']);
  if (typeof text !== 'string') {
    const complaint =
      'It has no text under the key "framework". Add that; an empty one is filled in.';
    throw new Malformed([], complaint);
  }

  const reader = new PartsReader(target);
  return {
    ...reader.parts(withoutType(readYaml(text) ?? {}), []),
    text,
    edition: annotationOf(configMap, edgexKeys.editionAnnotation) || undefined,
    remarks: reader.remarks,
  };
}

/** OpenYurt's reader also takes `apiVersion` and `kind`, and makes nothing of them. */
function withoutType(written: unknown): unknown {
  const content = isObject(written) ? without(written, ['apiVersion', 'kind']) : written;
  return mapWith(sections, content, []);
}

/** The framework's text with these parts. Entries that stay keep their comments and layout. */
export function frameworkText(old: Framework, parts: Parts, target: Target): string {
  const changes = sections.flatMap((key) => changesTo(key, old[key], parts[key]));
  if (changes.length === 0) return old.text;
  const edits = old.text.trim() === '' ? undefined : parseTree(old.text).editsFor(changes);
  const edited = edits && applyEdits(old.text, edits);
  if (edited !== undefined && readsAs(edited, parts, target)) return edited;
  const filled = sections.filter((key) => parts[key].length > 0);
  return toYaml(sortedJson(Object.fromEntries(filled.map((key) => [key, parts[key]]))));
}

/** `next` holds what stays in its old order, and then what is new. */
function changesTo(
  key: string,
  old: readonly (Component | Variables)[],
  next: readonly (Component | Variables)[],
): Change[] {
  const set = (value: unknown, ...below: number[]): Change => {
    return { action: 'set', path: [key, ...below], value: sortedJson(value) };
  };
  if (old.length === 0) return next.length > 0 ? [set(next)] : [];
  const replacements = new Map(next.map((part) => [nameOfPart(part), part]));
  const names = new Set(old.map(nameOfPart));
  const additions = next
    .filter((part) => !names.has(nameOfPart(part)))
    .map((part, index) => set(part, old.length + index));
  const others = old.flatMap((part, index): Change[] => {
    const replacement = replacements.get(nameOfPart(part));
    if (replacement === undefined) return [{ action: 'remove', path: [key, index] }];
    return replacement === part ? [] : [set(replacement, index)];
  });
  return [...additions, ...others.reverse()];
}

function readsAs(framework: string, parts: Parts, target: Target): boolean {
  try {
    const read = readFramework({ data: { framework } }, target);
    return sections.every((key) => deepEqual(sortedJson(read[key]), sortedJson(parts[key])));
  } catch (error) {
    if (error instanceof Malformed) return false;
    throw error;
  }
}

/** With keys in order, as OpenYurt writes them, and none that is undefined. */
function sortedJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value, withSortedKeys)) as Json;
}
