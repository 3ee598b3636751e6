// Follows a kustomization's references, without running anything.
import {
  type FieldsPlace,
  type Kustomization,
  type Patch,
  within,
  type Written,
} from '@yurt-toolkit/core/engine';
import {
  isObject,
  listAt,
  mapAt,
  type Path,
  type Place,
  quote,
  suggest,
  textAt,
  valueAt,
} from '@yurt-toolkit/core/model';
import { type FileSystem, isManifestName } from '../file-system.js';
import { basename, isWithin, join, relative, resolve } from '../paths.js';
import { type Files, inlineDocuments } from './files.js';

/** What a kustomization does with a file. */
export type Use = 'kustomization' | 'resource' | 'patch' | 'data';

type Fields = Readonly<Record<string, unknown>>;

const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const resourceFields = ['resources', 'bases', 'components'];
const dataFields = ['configurations', 'crds'];
const pluginFields = ['generators', 'transformers', 'validators'];
/** Including one kustomization twice at each level doubles the work each time. */
const mostInclusions = 10_000;
const remote = /^(\w+::)?([\w+]+:\/\/|[\w.-]+@[\w.-]+:|[\w-]+(\.[\w-]+)+\/)/;

export function isRemote(reference: string): boolean {
  return remote.test(reference);
}

export function isKustomization(path: string): boolean {
  return kustomizationNames.includes(basename(path));
}

export function kustomizationIn(folder: string, fileSystem: FileSystem): string | undefined {
  return kustomizationNames
    .map((name) => join(folder, name))
    .find((path) => fileSystem.typeOf(path));
}

/** Reads each kustomization once. */
export class Graph {
  private readonly nodes = new Map<string, Node | undefined>();

  constructor(
    readonly fileSystem: FileSystem,
    readonly files: Files,
    private readonly tops: readonly string[],
  ) {}

  /** A folder as it is reached from the top without links, so that it has only one name. */
  unlinked(folder: string): string {
    const top = this.tops.find((candidate) => isWithin(candidate, folder));
    const { fileSystem } = this;
    if (top === undefined || !fileSystem.typeOf(folder)) return folder;
    return resolve(top, relative(fileSystem.realPath(top), fileSystem.realPath(folder)));
  }

  /** Undefined without a kustomization, and for one that includes itself. */
  nodeAt(folder: string): Node | undefined {
    if (this.nodes.has(folder)) return this.nodes.get(folder);
    this.nodes.set(folder, undefined);
    const file = kustomizationIn(folder, this.fileSystem);
    if (file === undefined) return undefined;
    const blank = { file: this.files.nameOf(file), text: '', offset: 0, line: 1, column: 1 };
    const [{ document, value } = { document: blank, value: {} }] = this.files.documentsOf(file);
    const node = new Node(this, file, folder, { document, path: [] }, value);
    this.nodes.set(folder, node);
    return node;
  }

  /**
   * What a deployer makes of a folder: its kustomization with `fields` added, or a new one of just
   * those. `place` is where the deployer's object in `file` has them.
   */
  generate(file: string, folder: string, place: FieldsPlace, fields: Fields): Node {
    const own = this.nodeAt(folder);
    if (own === undefined) return this.assemble(file, folder, place, fields);
    if (Object.keys(fields).length === 0) return own;
    const node = this.assemble(file, folder, place, { ...fields, resources: ['.'] });
    node.edit(own);
    return node;
  }

  /** A kustomization of just these fields, whether or not the folder has one. */
  assemble(file: string, folder: string, place: FieldsPlace, fields: Fields): Node {
    return new Node(this, file, folder, place, fields, true);
  }
}

/** A kustomization and all that it includes, each once. */
export function nodesIn(node: Node): Node[] {
  const nodes = new Set([node]);
  for (const { children } of nodes) for (const child of children) nodes.add(child);
  return [...nodes];
}

export class Node implements Kustomization {
  readonly fields: Fields;
  /** The folder's own kustomization, if a deployer adds these fields to that. */
  edited: Node | undefined;
  readonly isUnreadable: boolean;
  readonly components: Node[] = [];
  readonly patches: Patch[] = [];
  /** The kustomizations that it names. */
  readonly children: Node[] = [];
  /** Every file that a build reads, through the children too. */
  readonly uses = new Map<string, Use>();
  /** Why a build would need the network, a plugin or a file that is kept out of the repository. */
  readonly obstacles: string[] = [];
  /** The folders of the Helm charts that a build renders. */
  readonly charts: string[] = [];
  /** Whether values may be changed by something whose reach is not followed. */
  hasReplacements: boolean;
  private inclusions = 1;
  private readonly resourcePaths: (Node | string)[] = [];

  constructor(
    private readonly graph: Graph,
    readonly file: string,
    /** Its paths count from here. */
    readonly folder: string,
    readonly place: FieldsPlace,
    value: unknown,
    /** Whether it exists only inside a deployer, which makes it from an object of its own. */
    readonly isGenerated = false,
  ) {
    this.fields = mapAt(value, []);
    this.hasReplacements = ['replacements', 'vars', 'transformers'].some(
      (key) => key in this.fields,
    );
    this.uses.set(file, 'kustomization');
    // While it cannot be read, any file beside it may be a patch.
    this.isUnreadable = value === undefined;
    const beside = this.isUnreadable ? graph.fileSystem.list(folder) : [];
    for (const { path } of beside) if (isManifestName(path)) this.addPatchFile(path);
    this.readResources();
    this.readPatches();
    this.readData();
    this.readCharts();
    for (const key of pluginFields) this.readPlugins(key);
  }

  /** Its patches and components then run with those of `own`, before the labels and prefixes there. */
  edit(own: Node): void {
    const copy = new Node(this.graph, own.file, own.folder, own.place, own.fields);
    copy.patches.push(...this.patches.splice(0));
    copy.components.push(...this.components.splice(0));
    this.resourcePaths.splice(0, Infinity, copy);
    this.children.splice(this.children.indexOf(own), 1, copy);
    this.edited = own;
  }

  /** Notes more files in which a deployer finds its fields, so that findings are shown there. */
  madeFrom(files: readonly string[]): void {
    if (!this.isGenerated) return;
    for (const file of files) if (!this.uses.has(file)) this.uses.set(file, 'kustomization');
  }

  /** Whether it names an absent local resource, lists some under a misspelt key, or is empty. */
  lacksResource(): boolean {
    if (!this.isGenerated && Object.keys(this.fields).length === 0) return true;
    const others = Object.keys(this.fields).filter((key) => !resourceFields.includes(key));
    if (others.some((key) => suggest(key, resourceFields))) return true;
    const references = resourceFields.flatMap((key) => this.textsAt(key));
    return references.some((reference) => !isRemote(reference) && this.isAbsent(reference));
  }

  isAbsent(reference: string): boolean {
    return !this.graph.fileSystem.typeOf(resolve(this.folder, reference));
  }

  /** The file that a reference names, which for a folder is its kustomization. */
  targetOf(reference: string): { file: string | undefined; isFolder: boolean } {
    const { fileSystem } = this.graph;
    const path = resolve(this.folder, reference);
    const type = fileSystem.typeOf(path);
    const isFolder = type === 'folder';
    return { file: isFolder ? kustomizationIn(path, fileSystem) : type && path, isFolder };
  }

  /** Resource files are parsed only for the overlays that are checked. */
  get resources(): (Node | Written)[] {
    return this.resourcePaths.flatMap((entry): readonly (Node | Written)[] =>
      typeof entry === 'string' ? this.graph.files.documentsOf(entry) : [entry],
    );
  }

  private textsAt(...path: Path): string[] {
    return listAt(this.fields, path).filter((entry) => typeof entry === 'string');
  }

  private readResources(): void {
    for (const reference of [...this.textsAt('resources'), ...this.textsAt('bases')]) {
      const entry = this.child(reference) ?? this.use(reference, 'resource');
      if (entry !== undefined) this.resourcePaths.push(entry);
    }
    for (const reference of this.textsAt('components')) {
      const component = this.child(reference);
      if (component) this.components.push(component);
    }
  }

  private child(reference: string, as?: Use): Node | undefined {
    const path = resolve(this.folder, reference);
    if (isRemote(reference) && this.isAbsent(reference)) {
      this.obstacles.push('it has a remote resource');
    }
    const { graph } = this;
    const isFolder = graph.fileSystem.typeOf(path) === 'folder';
    const child = isFolder ? graph.nodeAt(graph.unlinked(path)) : undefined;
    if (child === undefined) return undefined;
    this.children.push(child);
    if (this.inclusions + child.inclusions > mostInclusions) {
      this.obstacles.unshift(`it includes kustomizations more than ${mostInclusions} times`);
      return undefined;
    }
    this.inclusions += child.inclusions;
    for (const [file, use] of child.uses) this.uses.set(file, as ?? use);
    this.obstacles.push(...new Set(child.obstacles));
    this.charts.push(...child.charts);
    this.hasReplacements ||= child.hasReplacements;
    return child;
  }

  private use(reference: string | undefined, use: Use): string | undefined {
    const path = resolve(this.folder, reference ?? '');
    const type = this.graph.fileSystem.typeOf(path);
    // kustomize would read it without end.
    if (type === 'stream') this.obstacles.push(`${quote(reference ?? '')} is a pipe or a device`);
    if (type !== 'file') return undefined;
    if (use !== 'data' || !this.uses.has(path)) this.uses.set(path, use);
    return path;
  }

  private readPatches(): void {
    const { fields, place } = this;
    for (const [index, entry] of listAt(fields, ['patchesStrategicMerge']).entries()) {
      if (typeof entry !== 'string') continue;
      if (!entry.includes('\n')) this.addPatchFile(entry);
      else this.addPatch({ patch: entry }, within(place, 'patchesStrategicMerge', index));
    }
    for (const key of ['patches', 'patchesJson6902']) {
      for (const [index, entry] of listAt(fields, [key]).entries()) {
        // Before kustomize 5, an entry of "patches" could be a bare path.
        if (typeof entry === 'string') this.addPatchFile(entry);
        else this.addPatch(entry, within(place, key, index, 'patch'), key !== 'patches');
      }
    }
  }

  private addPatchFile(path: string): void {
    if (resolve(this.folder, path) !== this.file) this.addPatch({ path }, this.place);
  }

  private addPatch(entry: unknown, inlinePlace: Place, isLate = false): void {
    const path = this.use(textAt(entry, ['path']), 'patch');
    const inline = textAt(entry, ['patch']);
    const target = valueAt(entry, ['target']);
    const { files } = this.graph;
    let documents: readonly Written[] | undefined;
    this.patches.push({
      isLate,
      targetPlace: { ...inlinePlace, path: [...inlinePlace.path.slice(0, -1), 'target'] },
      target: isObject(target) ? target : undefined,
      get documents() {
        if (path !== undefined) return files.documentsOf(path);
        return (documents ??= inline === undefined ? [] : inlineDocuments(inlinePlace, inline));
      },
    });
  }

  private readData(): void {
    const { fields } = this;
    for (const path of dataFields.flatMap((key) => this.textsAt(key))) this.use(path, 'data');
    for (const entry of [fields.openapi, ...listAt(fields, ['replacements'])]) {
      this.use(textAt(entry, ['path']), 'data');
    }
    for (const entry of listAt(fields, ['configMapGenerator'])) this.readGenerator(entry);
    for (const entry of listAt(fields, ['secretGenerator'])) {
      const missing = this.readGenerator(entry);
      if (missing) this.obstacles.push(`the file ${quote(missing)} of a Secret is not here`);
    }
  }

  /** Gives the first of its files that does not exist. */
  private readGenerator(generator: unknown): string | undefined {
    const { files, envs, env } = mapAt(generator, []);
    const paths = [files, envs, env].flat().filter((entry) => typeof entry === 'string');
    return paths.filter((path) => !this.use(path.replace(/^[^=]*=/, ''), 'data')).at(0);
  }

  private readCharts(): void {
    const home = textAt(this.fields, ['helmGlobals', 'chartHome']) ?? 'charts';
    for (const chart of listAt(this.fields, ['helmCharts'])) {
      for (const path of [
        valueAt(chart, ['valuesFile']),
        ...listAt(chart, ['additionalValuesFiles']),
      ]) {
        if (typeof path === 'string') this.use(path, 'data');
      }
      // kustomize would download the chart into the user's tree.
      if (textAt(chart, ['repo'])) this.obstacles.push('it has a Helm chart to download');
      else this.charts.push(resolve(this.folder, home, textAt(chart, ['name']) ?? ''));
    }
  }

  private readPlugins(key: string): void {
    for (const [index, entry] of listAt(this.fields, [key]).entries()) {
      if (typeof entry !== 'string') continue;
      for (const written of this.pluginsIn(entry, within(this.place, key, index))) {
        const { document, value, shownAt } = written;
        const kind = textAt(value, ['kind']) ?? '';
        if (textAt(value, ['apiVersion']) !== 'builtin') {
          this.obstacles.push(`it needs the plugin ${quote(kind)}`);
        } else if (kind.startsWith('Patch')) {
          const paths = listAt(value, ['paths']).filter((path) => typeof path === 'string');
          for (const path of paths) this.addPatchFile(path);
          this.addPatch(value, shownAt ?? { document, path: ['patch'] }, true);
        } else {
          this.readGenerator(value);
        }
      }
    }
  }

  private pluginsIn(entry: string, place: Place): readonly Written[] {
    if (entry.includes('\n')) return inlineDocuments(place, entry);
    const uses = this.child(entry, 'data')?.uses ?? [];
    const nested = [...uses].flatMap(([path, use]) => (use === 'resource' ? path : []));
    const paths = [...nested, this.use(entry, 'data') ?? []].flat();
    return paths.flatMap((path) => this.graph.files.documentsOf(path));
  }
}
