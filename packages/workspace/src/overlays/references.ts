import { within } from '@yurt-toolkit/core/engine';
import { type Path, type Place, scalarsIn } from '@yurt-toolkit/core/model';
import type { Node } from './graph.js';

/** An entry of a kustomization that names a file or a folder. */
export interface Reference {
  readonly field: string;
  readonly written: string;
  readonly place: Place;
  /** The file, or the folder's kustomization, if there is one. */
  readonly file: string | undefined;
  readonly isFolder: boolean;
}

const referringFields =
  /^(resources|bases|components|crds|configurations|generators|transformers|validators|patches\w*(\.path)?|(openapi|replacements)\.path|\w+Generator\.(files|envs?))$/;

export function referencesIn(node: Node): Reference[] {
  return scalarsIn(node.fields, (_, path) => referringFields.test(keysOf(path())))
    .filter(({ value }) => typeof value === 'string' && !value.includes('\n'))
    .map(({ path, value }) => {
      const field = String(path[0]);
      // A generator's file may be given a key, as in "key=file".
      const written = String(value).replace(field.endsWith('Generator') ? /^[^=]*=/ : '', '');
      const place = within(node.place, ...(path.at(-1) === 'path' ? path.slice(0, -1) : path));
      return { field, written, place, ...node.targetOf(written) };
    });
}

/** A path without its indices, as Go names a field. */
export function keysOf(path: Path): string {
  return path.filter((step) => typeof step === 'string').join('.');
}
