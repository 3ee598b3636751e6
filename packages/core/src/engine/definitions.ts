import { identityOf } from '../kinds/index.js';
import { type Finding, formatPath, type Location, quote } from '../model/index.js';
import type { PlacedObject } from './analyse-document.js';

interface Definition {
  readonly file: string;
  readonly line: number;
  readonly item: string;
}

export interface Redefinition {
  readonly finding: Finding;
  readonly first: Location;
}

/** Remembers where each object was first defined. It keeps no text, so that input can stream. */
export class Definitions {
  private readonly first = new Map<string, Definition>();

  /** Records the object, and reports it if another place defined it before. Safe to repeat. */
  record({ resource, place }: PlacedObject): Redefinition | undefined {
    // An object with a uid was exported from a cluster, as a record of the one that is defined.
    if (!resource?.metadata.name || resource.metadata.uid) return undefined;
    const { name, namespace } = resource.metadata;
    const identity = identityOf(resource.kind, name, namespace);
    const { file, line } = place.document;
    const item = formatPath(place.path);
    const first = this.first.get(identity);
    if (first === undefined) {
      this.first.set(identity, { file, line, item });
      return undefined;
    }
    if (first.file === file && first.line === line && first.item === item) return undefined;

    const where = first.file === file ? 'this file' : quote(first.file.replace(/^.*[\\/]/, ''));
    return {
      finding: {
        rule: 'duplicate-resource',
        path: ['metadata', 'name'],
        message:
          `${resource.kind} ${quote(name)} is already defined in ${where}, and only the one ` +
          `applied last counts. Rename or remove one.`,
      },
      first: { file: first.file, line: first.line, column: 1, endLine: first.line, endColumn: 1 },
    };
  }
}
