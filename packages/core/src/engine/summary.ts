// What the other files need to know of one, found with as little parsing as will do.
import type { Resource, ResourceOfKind } from '@yurt-toolkit/schemas';
import {
  createScope,
  frameworkName,
  frameworksAmong,
  identify,
  isRenderable,
  type ObjectEntry,
  objectEntry,
  ObjectIndex,
  type Scope,
  type ScopeEntry,
  type ScopeOptions,
  type WorkloadResource,
} from '../kinds/index.js';
import { detached, type SourceDocument, UserError } from '../model/index.js';
import { splitDocuments } from '../yaml/index.js';
import { type DocumentAnalysis, type PlacedObject, scopeEntries } from './analyse-document.js';
import { analyseDocuments, type Source } from './source.js';

export type PoolEntry = ScopeEntry<ResourceOfKind<'NodePool'>>;

// These words only choose the documents that are worth parsing. The parser says what they are.
const ours = new RegExp(`openyurt|RolloutPlan|${frameworkName}`, 'i');
const lookedUp = new RegExp(
  `\\b(?:(?:NodePool|YurtAppOverrider|YurtStaticSet|YurtIngress|PlatformAdmin|Device\\w*|Gateway)(?![\\w-])|${frameworkName})`,
  'i',
);
const plainWorkload = /^kind: +(YurtAppSet|YurtAppDaemon|UnitedDeployment)\s*$/m;
const poolUser = /\b(YurtApp|UnitedDeployment|PlatformAdmin|Device|YurtIngress)/;
const ourApiVersion = /^["']?apiVersion\W+\w+\.openyurt\.io\//m;
const kindField = /\bkind["']?\s*:\s*["']?([A-Z]\w*)/g;

interface Contents {
  readonly entries: readonly ScopeEntry[];
  readonly pools: readonly PoolEntry[];
  readonly frameworks: readonly unknown[];
  readonly usesPools: boolean;
}

/** Parses nothing until it is asked, and then keeps no workloads, of which there may be very many. */
export class FileSummary {
  readonly concernsOpenYurt: boolean;
  /** The kinds that it may hold, without their groups. */
  readonly kinds: ReadonlySet<string>;
  private readonly declaresOurs: boolean;
  /** By offset, the documents that its entries keep alive in any case. */
  private keptDocuments: Map<number, DocumentAnalysis> | undefined;
  private knownOthers: Map<string, readonly ObjectEntry[]> | undefined;
  private knownContents: Contents | undefined;
  private knownObjects: readonly PlacedObject[] | undefined;
  private knownWorkloads: readonly ScopeEntry<WorkloadResource>[] | undefined;

  /** `analysed` has all its documents, if the caller has parsed them anyway. */
  constructor(
    private readonly source: Source,
    text: string = readIfPossible(source),
    private readonly analysed?: readonly DocumentAnalysis[],
  ) {
    this.concernsOpenYurt = ours.test(text);
    this.declaresOurs = this.concernsOpenYurt && ourApiVersion.test(text);
    this.kinds = new Set(kindsIn(text).map(detached));
    if (this.concernsOpenYurt && lookedUp.test(text)) return;
    this.knownContents = {
      entries: [],
      pools: [],
      frameworks: [],
      usesPools: readsAsPoolUser(text),
    };
  }

  /** Its resources, except for workloads. */
  get entries(): readonly ScopeEntry[] {
    return this.contents().entries;
  }

  get pools(): readonly PoolEntry[] {
    return this.contents().pools;
  }

  /** The ConfigMaps from which PlatformAdmins are rendered. */
  get frameworks(): readonly unknown[] {
    return this.contents().frameworks;
  }

  /** Whether it holds one of OpenYurt's resources, sound or not. */
  get holdsOpenYurt(): boolean {
    return this.declaresOurs || this.objects().some((object) => object.ours);
  }

  /** Whether it holds a kind that runs in pools. */
  get usesPools(): boolean {
    return this.contents().usesPools;
  }

  /** Every resource, with enough of it to tell that it is defined twice. */
  objects(): readonly PlacedObject[] {
    if (this.knownObjects) return this.knownObjects;
    const objects = this.documents().flatMap((document) => document.objects);
    return (this.knownObjects = this.analysed ? objects : objects.flatMap(identityOnly));
  }

  /** Its objects of a kind that is not OpenYurt's. */
  objectsOf(kind: string): readonly ObjectEntry[] {
    const [word = ''] = kind.split('.', 1);
    if (!this.kinds.has(word)) return [];
    this.knownOthers ??= new Map();
    const entries =
      this.knownOthers.get(kind) ??
      this.documentsWith((text) => kindsIn(text).includes(word))
        .flatMap(objectEntries)
        .filter((entry) => entry.kind === kind);
    this.knownOthers.set(kind, entries);
    return entries;
  }

  workloads(): readonly ScopeEntry<WorkloadResource>[] {
    return (this.knownWorkloads ??= this.documents().flatMap(scopeEntries).filter(isWorkload));
  }

  /** Saves parsing again a document that was parsed for its entries. */
  analysisOf({ offset, line, text }: SourceDocument): DocumentAnalysis | undefined {
    const kept = this.keptDocuments?.get(offset);
    return kept?.document.line === line && kept.document.text === text ? kept : undefined;
  }

  private contents(): Contents {
    if (this.knownContents) return this.knownContents;
    const { source, analysed } = this;
    const texts = analysed ? [] : splitDocuments(source.file, readIfPossible(source));
    const wanted = texts.filter(({ text }) => mayBeLookedUp(text));
    const documents = analysed ?? analyseDocuments(wanted, source.settings).documents;
    const entries = documents.flatMap((analysis) => {
      const own = scopeEntries(analysis).filter((entry) => !isWorkload(entry));
      if (own.length > 0)
        (this.keptDocuments ??= new Map()).set(analysis.document.offset, analysis);
      return own;
    });
    return (this.knownContents = {
      entries,
      pools: entries.filter(isPool),
      frameworks: frameworksAmong(documents),
      usesPools:
        documents.some(holdsPoolUser) ||
        texts.some(({ text }) => !mayBeLookedUp(text) && readsAsPoolUser(text)),
    });
  }

  private documents(): readonly DocumentAnalysis[] {
    if (!this.concernsOpenYurt) return this.analysed ?? [];
    return this.documentsWith((text) => ours.test(text));
  }

  private documentsWith(isWanted: (text: string) => boolean): readonly DocumentAnalysis[] {
    const { source, analysed } = this;
    if (analysed) return analysed;
    const all = splitDocuments(source.file, readIfPossible(source));
    const wanted = all.filter(({ text }) => isWanted(text));
    return analyseDocuments(wanted, source.settings).documents;
  }
}

/** What the rules see of files that belong together. Their resources replace the `supplied`. */
export function scopeAmong(
  summaries: readonly FileSummary[],
  supplied: readonly ScopeEntry[] = [],
  given: ScopeOptions = {},
): Scope {
  const objects = new ObjectIndex((kind) => summaries.flatMap((one) => one.objectsOf(kind)));
  let holdsOurs: boolean | undefined;
  let workloads: readonly ScopeEntry<WorkloadResource>[] | undefined;
  const options = {
    ...given,
    objects: [...(given.objects ?? []), objects],
    holdsOpenYurt: () => (holdsOurs ??= summaries.some((one) => one.holdsOpenYurt)),
    workloadResources: () => (workloads ??= workloadsAmong(summaries)),
  };
  const own = summaries.flatMap(({ entries }) => entries);
  const entries = [...supplied, ...own, ...subjectsAmong(summaries)];
  if (!entries.some(({ resource }) => resource.kind === 'PlatformAdmin')) {
    return createScope(entries, options);
  }
  const frameworks = [options.edgex ?? {}, ...summaries].flatMap((one) => one.frameworks ?? []);
  return createScope(entries, { ...options, edgex: { ...options.edgex, frameworks } });
}

export function workloadsAmong(summaries: readonly FileSummary[]): ScopeEntry<WorkloadResource>[] {
  const all = summaries.flatMap((summary) => (summary.usesPools ? summary.workloads() : []));
  return [...new Map(all.map((entry) => [identify(entry.resource), entry])).values()];
}

/** The names of the workloads that overriders act on. */
export function subjectNames(summaries: readonly FileSummary[]): Set<string> {
  const resources = summaries.flatMap(({ entries }) => entries).map(({ resource }) => resource);
  return new Set(
    resources.flatMap((one) => (one.kind === 'YurtAppOverrider' ? one.subject.name : [])),
  );
}

/** A workload is in scope only if an overrider names it. */
function subjectsAmong(summaries: readonly FileSummary[]): ScopeEntry[] {
  const names = subjectNames(summaries);
  if (names.size === 0) return [];
  const isNamed = ({ resource }: Partial<ScopeEntry>): boolean =>
    names.has(resource?.metadata.name ?? '');
  return summaries
    .filter((summary) => summary.objects().some(isNamed))
    .flatMap((summary) => summary.workloads().filter(isNamed));
}

/** An unreadable file is reported when its own turn comes. */
export function readIfPossible(source: Pick<Source, 'read'>): string {
  try {
    return source.read();
  } catch (error) {
    if (error instanceof UserError) return '';
    throw error;
  }
}

/** The items of a `ConfigMapList` may leave their kind to the list. */
function kindsIn(text: string): string[] {
  const words = new Set(Array.from(text.matchAll(kindField), ([, word = '']) => word));
  return [...words].map((word) => word.replace(/(?<=.)List$/, ''));
}

function objectEntries({ objects, settings }: DocumentAnalysis): ObjectEntry[] {
  return objects.flatMap(({ value, place }) => objectEntry(value, place, settings.namespace) ?? []);
}

function mayBeLookedUp(text: string): boolean {
  return !plainWorkload.test(text) && lookedUp.test(text) && ours.test(text);
}

function readsAsPoolUser(text: string): boolean {
  return poolUser.test(text) && text.includes('openyurt.io/v');
}

/** A syntax error must not change which pools a file gets, so then its words count. */
function holdsPoolUser({ readable, objects, document }: DocumentAnalysis): boolean {
  if (!readable) return readsAsPoolUser(document.text);
  return objects.some(({ definition }) => poolUser.test(definition?.kind ?? ''));
}

function isWorkload(entry: ScopeEntry): entry is ScopeEntry<WorkloadResource> {
  return isRenderable(entry.resource);
}

function isPool(entry: ScopeEntry): entry is PoolEntry {
  return entry.resource.kind === 'NodePool' && Boolean(entry.resource.metadata.name);
}

/** A copy that holds on to no text: a string that was cut from a file keeps all of it alive. */
function identityOnly({ resource, place }: PlacedObject): PlacedObject[] {
  if (resource === undefined) return [];
  const { name, namespace, uid } = resource.metadata;
  const identity = structuredClone({ kind: resource.kind, metadata: { name, namespace, uid } });
  return [
    {
      resource: identity as Resource,
      place: { document: { ...place.document, text: '' }, path: place.path },
      value: undefined,
      ours: true,
      runs: false,
      misshapen: false,
      findings: [],
    },
  ];
}
