import type { Path, Place, SourceDocument } from '../../model/index.js';

/** A document of a kustomization's input, as its author wrote it. */
export interface Written {
  readonly document: SourceDocument;
  /** Undefined after a syntax error. */
  readonly value: unknown;
  /** Where to show it, if it is held in a string whose characters are not the file's own. */
  readonly shownAt?: Place;
}

/** Merge patches or a list of JSON patch operations, from a file or from inside a kustomization. */
export interface Patch {
  readonly documents: readonly Written[];
  readonly target?: Readonly<Record<string, unknown>> | undefined;
  readonly targetPlace?: Place;
  /** Whether kustomize applies it after it has changed names and labels. */
  readonly isLate: boolean;
}

/** Where the fields of a kustomization are written. */
export interface FieldsPlace extends Place {
  /** For one that a deployer makes from fields of other names. */
  readonly placeOf?: (field: Path) => Place;
}

/** A kustomization with its references followed. */
export interface Kustomization {
  readonly place: FieldsPlace;
  readonly fields: Readonly<Record<string, unknown>>;
  readonly resources: readonly (Kustomization | Written)[];
  readonly components: readonly Kustomization[];
  readonly patches: readonly Patch[];
}

/** A piece of text that gives an object some of its values. */
export interface Layer {
  readonly role: 'resource' | 'merge' | 'operation';
  readonly written: Written;
  /** Where the resource, patch or operation is in its document. */
  readonly path: Path;
  readonly value: unknown;
}

export interface History {
  readonly kind: string;
  /** Every name that it has had, the present one first. A generator's hash is left out. */
  readonly names: string[];
  readonly namespaces: (string | undefined)[];
  readonly labels: Record<string, unknown>;
  /** In the order in which they apply. */
  readonly layers: Layer[];
  /** Those that had it among their resources, innermost first. */
  readonly kustomizations: Kustomization[];
  readonly generator?: Place;
}

export function within({ document, path, placeOf }: FieldsPlace, ...steps: Path): Place {
  return placeOf?.(steps) ?? { document, path: [...path, ...steps] };
}
