import { isList, isObject, valueAt } from '../../../model/index.js';
import {
  type Address,
  type Difference,
  differences,
  type Selector,
  withDifferences,
} from './differences.js';
import { digestOf } from './digest.js';
import { type Fields, jsonAnnotationOf, withAnnotation, withFields } from './fields.js';
import type { Step } from './step.js';

/** Holds what an object's present version cannot. docs/stored-formats.md has the format. */
export const conversionAnnotation = 'yurt-toolkit/conversion';
const format = 1;
/** Half of what all annotations of an object may take. */
const longestStatus = 128 * 1024;

interface CarriedField extends Difference {
  /** The digest of what a plain conversion gives at the path while nobody has edited it. */
  readonly unedited: string;
}

/** The carried fields, under the version that each belongs to. */
type Carried = Fields;

/** Takes the annotation off. One in an unknown format stays, and counts as empty. */
export function unpack(object: Fields): { bare: Fields; carried: Carried } {
  const stored = jsonAnnotationOf(object, conversionAnnotation);
  if (!isObject(stored) || stored.format !== format || !isObject(stored.versions)) {
    return { bare: object, carried: {} };
  }
  return {
    bare: withAnnotation(object, conversionAnnotation, undefined),
    carried: stored.versions,
  };
}

export function pack(bare: Fields, carried: Carried): Fields {
  if (Object.keys(carried).length === 0) return bare;
  return withAnnotation(bare, conversionAnnotation, JSON.stringify({ format, versions: carried }));
}

/** What `wayBack` needs besides `converted` to give `original` again; `undefined` if nothing. */
export function fieldsToCarry(
  original: Fields,
  converted: Fields,
  wayBack: Step,
): CarriedField[] | undefined {
  const returned = wayBack.map(converted);
  const digestOfUnit = unitDigests(returned, wayBack);
  const present = new Map<Difference, unknown>();
  const lost = withoutHugeStatus(differences(editable(original), editable(returned), []));
  if (lost.length === 0) return undefined;
  withDifferences(editable(returned), lost, (difference, value) => {
    present.set(difference, value);
    return false;
  });
  return lost.map((difference) => ({
    ...difference,
    unedited: digestOfUnit(difference.path) ?? digestOf(present.get(difference)),
  }));
}

/** A controller writes the status again, but an annotation that is too long fails the request. */
function withoutHugeStatus(lost: Difference[]): Difference[] {
  const ofStatus = lost.filter(({ path }) => path[0] === 'status');
  if (JSON.stringify(ofStatus).length <= longestStatus) return lost;
  return lost.filter(({ path }) => path[0] !== 'status');
}

/** Takes a step, and puts back the fields that were carried for its version. */
export function restore(source: Fields, step: Step, stored: unknown): Fields {
  const plain = step.map(source);
  const carried = isList(stored) ? stored.filter(isCarriedField) : [];
  if (carried.length === 0) return plain;
  const digestOfUnit = unitDigests(plain, step);
  const edited = withDifferences(editable(plain), carried, ({ path, unedited }, present) => {
    if (step.merge?.paths.some((prefix) => isUnder(path, prefix))) return true;
    return unedited === (digestOfUnit(path) ?? digestOf(present));
  });
  const restored = withEditable(plain, isObject(edited) ? edited : {});
  return step.merge ? step.merge.edits(restored, source) : restored;
}

function unitDigests(object: Fields, step: Step): (path: Address) => string | undefined {
  const units = (step.indivisible ?? []).map((path) => ({
    path,
    digest: digestOf(valueAt(object, path)),
  }));
  return (path) => units.find((unit) => isUnder(path, unit.path))?.digest;
}

function isUnder(path: Address, prefix: readonly string[]): boolean {
  return prefix.every((key, index) => key === path[index]);
}

/** All that a conversion may change. Anyone can write the annotation, so it reaches no further. */
function editable(object: Fields): Fields {
  const annotations = valueAt(object, ['metadata', 'annotations']) ?? {};
  return { spec: object.spec, status: object.status, annotations };
}

function withEditable(object: Fields, { spec, status, annotations }: Fields): Fields {
  const result = withFields(object, { spec, status });
  if (!isObject(object.metadata) || !isObject(annotations)) return result;
  const texts = Object.entries(annotations).filter(([, value]) => typeof value === 'string');
  const metadata = withFields(object.metadata, {
    annotations: texts.length > 0 ? Object.fromEntries(texts) : undefined,
  });
  return { ...result, metadata };
}

function isCarriedField(value: unknown): value is CarriedField {
  if (!isObject(value) || typeof value.unedited !== 'string') return false;
  return isList(value.path) && value.path.length > 0 && value.path.every(isSelector);
}

function isSelector(value: unknown): value is Selector {
  if (!isList(value)) return typeof value === 'string';
  return typeof value[0] === 'string' && typeof value[1] === 'number';
}
