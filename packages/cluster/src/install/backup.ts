import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { format as formatPath, parse as parsePath } from 'node:path';
import { type LiveObject, without } from '@yurt-toolkit/core/live';
import { limits, listAt, numberAt, UserError, valueAt } from '@yurt-toolkit/core/model';
import { resourceOf } from '../api/crd-spec.js';
import { isLiveObject, withoutManagedFields } from '../api/objects.js';
import { parseJson } from '../connection/http.js';
import { messageOf } from '../errors/wording.js';
import { isMigrating, migratingAnnotation } from './crd.js';

/** docs/stored-formats.md has the format. */
const headerKey = 'yurt-toolkit/backup';
const format = 1;
const partBytes = limits.fileBytes / 2;

export interface BackupContent {
  readonly crds: readonly LiveObject[];
  readonly objects: readonly LiveObject[];
  readonly webhookConfigurations?: readonly LiveObject[];
}

/** The CRDs in a backup file's content, or `undefined` if the value is something else. */
export function crdsInBackup(value: unknown): readonly unknown[] | undefined {
  if (valueAt(value, [headerKey]) === undefined) return undefined;
  return listAt(value, [headerKey, 'crds']);
}

export function isBackupText(text: string): boolean {
  return text.includes(`"${headerKey}":`);
}

/** A file, and the numbered ones that hold what changed after it. None is ever written twice. */
export class Backup {
  readonly files: string[] = [];
  /** By UID. A later file's copy replaces an earlier one's. */
  private readonly saved = new Map<string, LiveObject>();

  /** Reads the files that are already there. */
  constructor(readonly path: string) {
    while (existsSync(this.nextFile())) {
      const file = this.nextFile();
      this.remember(file, readBackup(file));
    }
  }

  copyOf({ metadata }: LiveObject): LiveObject | undefined {
    return this.saved.get(metadata.uid);
  }

  objectsOf(crd: LiveObject): LiveObject[] {
    const { kind } = resourceOf(crd);
    return [...this.saved.values()].filter((object) => object.kind === kind);
  }

  /** Whether the copy of an object is missing, or has another version or spec. */
  lacks(object: LiveObject): boolean {
    const copy = this.copyOf(object);
    return (
      copy?.apiVersion !== object.apiVersion ||
      copy.metadata.generation !== object.metadata.generation
    );
  }

  /** Gives the paths of the new files once all of them are on the disk. */
  add({ objects, ...rest }: BackupContent): string[] {
    return inParts(objects).map((part, index) =>
      this.write(index === 0 ? { ...rest, objects: part } : { crds: [], objects: part }),
    );
  }

  private write(content: BackupContent): string {
    const file = this.nextFile();
    const { crds, objects, webhookConfigurations = [] } = content;
    const header = { format, created: new Date(), crds, webhookConfigurations };
    const items = objects.map((object) => JSON.stringify(restorable(object)));
    const opening = `{"apiVersion": "v1", "kind": "List", "items": [\n`;
    const closing = `\n], "${headerKey}": ${JSON.stringify(header)}}\n`;
    writeNewFile(file, opening + items.join(',\n') + closing);
    this.remember(file, content);
    return file;
  }

  private remember(file: string, { crds, objects }: BackupContent): void {
    this.files.push(file);
    for (const object of [...crds, ...objects]) this.saved.set(object.metadata.uid, object);
  }

  private nextFile(): string {
    if (this.files.length === 0) return this.path;
    const { dir, name, ext } = parsePath(this.path);
    return formatPath({ dir, name: `${name}.${this.files.length + 1}`, ext });
  }
}

/** Each part makes a file that is small enough to be read back. */
function inParts(objects: readonly LiveObject[]): LiveObject[][] {
  const parts: LiveObject[][] = [[]];
  let bytes = 0;
  for (const object of objects) {
    const size = Buffer.byteLength(JSON.stringify(restorable(object)));
    if (bytes + size > partBytes) {
      parts.push([]);
      bytes = 0;
    }
    parts.at(-1)?.push(object);
    bytes += size;
  }
  return parts;
}

/** Were it restored with the mark on, no controller would ever touch it. */
function restorable(object: LiveObject): LiveObject {
  const bare = withoutManagedFields(object);
  if (!isMigrating(bare)) return bare;
  const annotations = without(bare.metadata.annotations, [migratingAnnotation]);
  return { ...bare, metadata: { ...bare.metadata, annotations } };
}

function readBackup(file: string): BackupContent {
  const content = parseJson(attempt(`read ${file}`, () => readFileSync(file, 'utf8')));
  const found = numberAt(content, [headerKey, 'format']);
  if (found === undefined) {
    throw new UserError(
      `${file} exists and is not a whole backup, so it is left alone. Name another file with --backup.`,
    );
  }
  if (found > format) {
    throw new UserError(`${file} is from a later yurt-toolkit. Finish the upgrade with that one.`);
  }
  return {
    crds: listAt(content, [headerKey, 'crds']).filter(isLiveObject),
    objects: listAt(content, ['items']).filter(isLiveObject),
  };
}

/** A killed process leaves the whole file or none. Templates may hold passwords, hence the mode. */
function writeNewFile(file: string, text: string): void {
  const partial = `${file}.${randomUUID()}.partial`;
  attempt(`write the backup ${file}`, () => {
    try {
      writeFileSync(partial, text, { mode: 0o600, flag: 'wx', flush: true });
      if (existsSync(file)) throw new Error('another program has just created it');
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
  });
}

function attempt<T>(purpose: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const [cause] = messageOf(error).split(', ');
    throw new UserError(`Cannot ${purpose}: ${cause ?? ''}. Name another file with --backup.`);
  }
}
