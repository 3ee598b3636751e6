import { parse } from 'node:path';
import {
  analyseFile,
  gatherScopeEntries,
  readIfPossible,
  type Source,
} from '@yurt-toolkit/core/engine';
import {
  hasPeers,
  identitiesOf,
  isPool,
  type Member,
  type PoolEntry,
  subjectsAmong,
  usesPools,
} from '@yurt-toolkit/workspace';
import type { Outcome } from '@yurt-toolkit/workspace/repository';

type Contents = Required<Pick<Member, 'pools' | 'usesPools' | 'hasPeers' | 'subjects'>>;

interface Standing extends Pick<Member, 'servesAll' | 'isNamed'> {
  readonly outcome?: Outcome | undefined;
}

/** A file or a build. It is read only if there are several environments to tell apart. */
export class InputMember<S extends Source = Source> implements Member {
  readonly root: string;
  readonly isBuild: boolean;
  readonly isNamed: boolean;
  readonly servesAll: boolean;
  readonly outcome: Outcome | undefined;
  private known: Contents | undefined;
  private identities: readonly string[] | undefined;

  constructor(
    readonly path: string,
    readonly source: S | undefined,
    { servesAll = false, isNamed = false, outcome }: Standing = {},
  ) {
    this.root = parse(path).root;
    this.isBuild = outcome !== undefined;
    this.isNamed = isNamed;
    this.servesAll = servesAll;
    this.outcome = outcome;
  }

  get pools(): readonly PoolEntry[] {
    return this.contents().pools;
  }

  get usesPools(): boolean {
    return this.contents().usesPools;
  }

  get hasPeers(): boolean {
    return this.contents().hasPeers;
  }

  get subjects(): readonly string[] {
    return this.contents().subjects;
  }

  get defines(): readonly string[] {
    const { source } = this;
    if (source === undefined || !(this.usesPools || this.hasPeers)) return [];
    if (this.identities === undefined) {
      const { documents } = analyseFile(source.file, readIfPossible(source), source.settings);
      this.identities = identitiesOf(documents.flatMap(({ objects }) => objects));
    }
    return this.identities;
  }

  private contents(): Contents {
    return (this.known ??= contentsOf(this.source));
  }
}

function contentsOf(source: Source | undefined): Contents {
  const text = source ? readIfPossible(source) : '';
  const entries = source
    ? gatherScopeEntries([{ file: source.file, settings: source.settings, read: () => text }])
    : [];
  return {
    pools: entries.filter(isPool),
    usesPools: usesPools(text),
    hasPeers: hasPeers(text),
    subjects: subjectsAmong(entries),
  };
}
