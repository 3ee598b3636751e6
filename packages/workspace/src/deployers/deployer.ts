import type { FileSystem } from '../file-system.js';
import type { Graph, Node } from '../overlays/graph.js';

/**
 * A tool that takes files from a repository to a cluster. To add one, write its file in this folder
 * and list it in `index.ts`. What no deployer takes is a plain manifest, for `kubectl apply -f`.
 */
export interface Deployer {
  /** A quick test of whether a file may hold its objects. */
  reads?(path: string, text: string): boolean;
  /** What it builds, as the objects in such a file say. `top` is that of the repository. */
  buildsIn?(file: string, graph: Graph, top: string): Node[];
  /** Set if it builds only what no other build includes. */
  readonly onlyOutermost?: boolean;
  /** Claims a file that is no manifest as it stands. */
  claims?(path: string, fileSystem: FileSystem): Claim | undefined;
}

/** A `template` is counted as skipped, with `advice` if it is asked for by name. */
export type Claim =
  | { readonly role: 'data' }
  | { readonly role: 'template'; advice(nameOf: (path: string) => string): string };
