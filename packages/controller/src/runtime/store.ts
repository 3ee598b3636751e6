import { keyText, type ObjectKey } from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { getOrMake, groupBy } from '@yurt-toolkit/core/model';

/** The values under which an object can be looked up. Define one once: it is known by identity. */
export type Index = (object: LiveObject) => readonly string[];

export const byNamespace: Index = ({ metadata }) => [metadata.namespace ?? ''];

/** One side is absent for a creation or a deletion. */
export type ChangeListener = (
  before: LiveObject | undefined,
  after: LiveObject | undefined,
) => void;

/** Resource versions of one kind are decimal numbers that only grow. */
function isNewer(version: string, than: string): boolean {
  return version.length === than.length ? version > than : version.length > than.length;
}

/** The objects of one kind as a watch and our own writes have shown them. */
export class Store {
  private readonly objects = new Map<string, LiveObject>();
  private readonly indexes = new Map<Index, Map<string, Set<LiveObject>>>();
  private readonly listeners = new Set<ChangeListener>();
  private watchedUpTo = '';

  get(key: ObjectKey): LiveObject | undefined {
    return this.objects.get(keyText(key));
  }

  list(): LiveObject[] {
    return [...this.objects.values()];
  }

  lookUp(index: Index, value: string): LiveObject[] {
    const entries = getOrMake(this.indexes, index, () => {
      const groups = groupBy(this.objects.values(), index);
      return new Map(Array.from(groups, ([key, members]) => [key, new Set(members)]));
    });
    return [...(entries.get(value) ?? [])];
  }

  /** Gives the function that ends the subscription. */
  subscribe(listener: ChangeListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** A list is the truth, even an older one: the server may have been restored from a backup. */
  listed(items: readonly LiveObject[]): void {
    const gone = new Set(this.objects.keys());
    this.watchedUpTo = '';
    for (const item of items) {
      const key = keyText(item.metadata);
      gone.delete(key);
      const known = this.objects.get(key)?.metadata.resourceVersion;
      if (known !== item.metadata.resourceVersion) this.change(key, item);
    }
    for (const key of gone) this.change(key, undefined);
  }

  watched(object: LiveObject, deleted: boolean): void {
    this.watchedUpTo = object.metadata.resourceVersion;
    if (this.isNews(object)) this.change(keyText(object.metadata), deleted ? undefined : object);
  }

  /** Takes in the answer to a write of ours, so that the next pass doesn't make it again. */
  written(object: LiveObject): void {
    // If the watch is already past the write, it may also have reported the object's deletion.
    if (!isNewer(object.metadata.resourceVersion, this.watchedUpTo)) return;
    if (this.isNews(object)) this.change(keyText(object.metadata), object);
  }

  protected isNews({ metadata }: LiveObject): boolean {
    return isNewer(metadata.resourceVersion, this.get(metadata)?.metadata.resourceVersion ?? '');
  }

  private change(key: string, after: LiveObject | undefined): void {
    const before = this.objects.get(key);
    if (before === after) return;
    if (after) this.objects.set(key, after);
    else this.objects.delete(key);
    for (const [index, entries] of this.indexes) {
      for (const value of before ? index(before) : []) {
        const members = entries.get(value);
        if (before && members?.delete(before) && members.size === 0) entries.delete(value);
      }
      if (after)
        for (const value of index(after)) getOrMake(entries, value, () => new Set()).add(after);
    }
    for (const listener of this.listeners) listener(before, after);
  }
}
