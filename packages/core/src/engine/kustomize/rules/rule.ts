import { type Finding, type Path, type RelatedLocation, textAt } from '../../../model/index.js';
import type { PlacedObject } from '../../analyse-document.js';
import type { Applying } from '../applying.js';
import type { History } from '../model.js';
import type { Origin } from '../origin.js';

export interface BuiltObject extends PlacedObject {
  readonly history: History;
}

export interface BuildFinding {
  readonly object: PlacedObject;
  /** Its paths are in the built object. */
  readonly finding: Finding;
  /** Where to show it, if not at the text that set the value. */
  readonly origin?: Origin;
  /** Where an object that is there twice is first defined. */
  readonly elsewhere?: RelatedLocation;
  /** Other findings at or below this path have the same cause, and are left out. */
  readonly covers?: { readonly object: BuiltObject; readonly path: Path };
}

/** Judges one OpenYurt resource of a build, among all that the build holds. */
export type BuildRule = (
  object: BuiltObject,
  all: readonly BuiltObject[],
  applying: Applying,
) => Iterable<BuildFinding>;

export const addTheComponent = "add yurt-toolkit's kustomize component";

/** An object without a namespace goes wherever it is applied. */
export function mayMeet(left: BuiltObject, right: BuiltObject): boolean {
  const [one, other] = [left, right].map(({ value }) => textAt(value, ['metadata', 'namespace']));
  return one === undefined || other === undefined || one === other;
}
