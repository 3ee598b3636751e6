import { parse } from 'node:path';
import {
  analyseFile,
  gatherScopeEntries,
  readIfPossible,
  scopeEntries,
} from '@yurt-toolkit/core/validate';
import { isPool, type Member, type PoolEntry, usesPools } from '@yurt-toolkit/workspace';
import type { Outcome } from '@yurt-toolkit/workspace/repository';
import type { InputSource } from './source.js';

type Contents = Required<Pick<Member, 'pools' | 'usesPools' | 'subjects'>>;

/** A file or a build. It is read only if there are several environments to tell apart. */
export class InputMember implements Member {
  readonly root: string;
  readonly isBuild: boolean;
  private known: Contents | undefined;
  private names: ReadonlySet<string | undefined> | undefined;

  constructor(
    readonly path: string,
    readonly source: InputSource | undefined,
    readonly servesAll = false,
    readonly outcome?: Outcome,
  ) {
    this.root = parse(path).root;
    this.isBuild = outcome !== undefined;
  }

  get pools(): readonly PoolEntry[] {
    return this.contents().pools;
  }

  get usesPools(): boolean {
    return this.contents().usesPools;
  }

  get subjects(): readonly string[] {
    return this.contents().subjects;
  }

  hasWorkload(name: string): boolean {
    const { source } = this;
    if (source === undefined || !this.usesPools) return false;
    this.names ??= new Set(
      analyseFile(source.file, readIfPossible(source), source.settings)
        .documents.flatMap(scopeEntries)
        .filter(({ resource }) => ['YurtAppSet', 'YurtAppDaemon'].includes(resource.kind))
        .map(({ resource }) => resource.metadata.name),
    );
    return this.names.has(name);
  }

  private contents(): Contents {
    return (this.known ??= contentsOf(this.source));
  }
}

function contentsOf(source: InputSource | undefined): Contents {
  const text = source ? readIfPossible(source) : '';
  const entries = source
    ? gatherScopeEntries([{ file: source.file, settings: source.settings, read: () => text }])
    : [];
  return {
    pools: entries.filter(isPool),
    usesPools: usesPools(text),
    subjects: entries.flatMap(({ resource }) =>
      resource.kind === 'YurtAppOverrider' ? resource.subject.name : [],
    ),
  };
}
