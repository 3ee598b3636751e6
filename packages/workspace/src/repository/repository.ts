import { basename, dirname, join, resolve } from 'node:path';
import { type Settings, UserError } from '@yurt-toolkit/core/model';
import { isManifestName } from '../file-search.js';
import { portablePath } from '../paths.js';
import type { ProjectSettings } from '../project-settings.js';
import { isKustomization, mayHoldFluxObjects, Surroundings } from '../surroundings.js';
import { type FileOptions, Files } from './files.js';
import { deployedBy, isFluxObject } from './flux.js';
import { Graph, isFile, type Node, type Use } from './graph.js';
import { foldersUnder } from './walk.js';

/**
 * How a file is checked. A `manifest` stands alone. A `template` of a chart and `data` are not
 * checked. The others are checked through the overlays that use them.
 */
export type Role = Use | 'manifest' | 'template';

/** A kustomization that is built for its own sake. */
export interface Overlay {
  /** What findings call it. */
  readonly name: string;
  readonly node: Node;
  readonly files: Files;
  readonly settings: Settings;
}

export interface RepositoryOptions extends FileOptions {
  /** The folders under which overlays are looked for. See `topAbove`. */
  readonly tops: readonly string[];
  readonly settings: ProjectSettings;
  /** What findings call an overlay's folder. By default the same as `nameOf`. */
  readonly overlayNameOf?: (path: string) => string;
}

/** If a file has several uses, the first of these decides its role. */
const precedence: readonly Use[] = ['kustomization', 'resource', 'patch', 'data'];

/** The kustomizations of one state of a repository. It runs nothing. Make a new one to see changes. */
export class Repository {
  readonly files: Files;
  readonly tops: readonly string[];
  private readonly graph: Graph;
  private readonly surroundings = new Surroundings();
  private readonly overlays = new Map<Node, Overlay>();
  private known: ReadonlyMap<string, readonly Overlay[]> | undefined;

  constructor(private readonly options: RepositoryOptions) {
    this.files = new Files(options);
    this.tops = options.tops;
    this.graph = new Graph(this.files, options.tops);
  }

  roleOf(path: string): Role {
    const file = this.pathOf(path);
    const uses = this.overlaysOf(file).map(({ node }) => node.uses.get(file));
    const use = precedence.find((candidate) => uses.includes(candidate));
    if (use !== undefined) return use;
    if (this.surroundings.chartOfTemplate(file) !== undefined) return 'template';
    return this.surroundings.isChartData(file) ? 'data' : 'manifest';
  }

  /** The absolute path by which overlays know a file that may be reached through a linked folder. */
  pathOf(path: string): string {
    const file = resolve(path);
    if (this.users.has(file)) return file;
    return join(this.graph.unlinked(dirname(file)), basename(file));
  }

  /** The overlays that use a file, however indirectly. */
  overlaysOf(path: string): readonly Overlay[] {
    return this.users.get(this.pathOf(path)) ?? [];
  }

  /** The kustomization in a folder, as an overlay even if others use it. */
  overlayAt(folder: string): Overlay | undefined {
    const node = this.graph.nodeAt(resolve(folder));
    return node && this.overlayFor(node);
  }

  /** The files that stand alone and the overlays, in all the folders that are searched. */
  contents(): { manifests: string[]; overlays: Overlay[] } {
    const manifests = [...this.folders()]
      .flatMap(({ folder, names }) => names.map((name) => join(folder, name)))
      .filter((path) => isManifestName(path) && !this.options.settings.ignoresFile(path))
      .filter((path) => isFile(path) && this.roleOf(path) === 'manifest');
    return { manifests, overlays: [...new Set([...this.users.values()].flat())] };
  }

  private get users(): ReadonlyMap<string, readonly Overlay[]> {
    return (this.known ??= this.findUsers());
  }

  private overlayFor(node: Node): Overlay {
    const { files, options } = this;
    const nameOf = options.overlayNameOf ?? files.nameOf;
    const overlay = this.overlays.get(node) ?? {
      name: nameOf(isFluxObject(node) ? node.file : node.folder),
      node,
      files,
      settings: options.settings.forFile(node.file),
    };
    this.overlays.set(node, overlay);
    return overlay;
  }

  private findUsers(): Map<string, Overlay[]> {
    const { found, deployed } = this.search();
    const used = new Set([...found, ...deployed].flatMap(({ children }) => children));
    const outermost = new Set([...found.filter((node) => !used.has(node)), ...deployed]);
    const users = new Map<string, Overlay[]>();
    for (const node of outermost) {
      for (const file of node.uses.keys()) {
        const overlays = users.get(file) ?? [];
        users.set(file, overlays);
        overlays.push(this.overlayFor(node));
      }
    }
    return users;
  }

  private search(): { found: Node[]; deployed: Node[] } {
    const found: Node[] = [];
    const deployed: Node[] = [];
    for (const { top, folder, names } of this.folders()) {
      const node = names.some(isKustomization) ? this.graph.nodeAt(folder) : undefined;
      if (node) found.push(node);
      const fromTop = portablePath(top, folder);
      for (const name of names.filter((one) => mayHoldFluxObjects(`${fromTop}/${one}`))) {
        deployed.push(...deployedBy(join(folder, name), top, this.graph));
      }
    }
    return { found, deployed };
  }

  private *folders(): Generator<{ top: string; folder: string; names: string[] }> {
    const skips = (folder: string): boolean => isIgnored(folder, this.options.settings);
    for (const top of this.tops) {
      for (const [folder, names] of foldersUnder(top, skips)) yield { top, folder, names };
    }
  }
}

/** A faulty `.yurt.yaml` far from the input must not stop the run. */
function isIgnored(folder: string, settings: ProjectSettings): boolean {
  try {
    return settings.ignoresFolder(folder);
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}
