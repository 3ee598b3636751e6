import { chooseTarget, recognise } from '@yurt-toolkit/core/identify';
import type { DocumentTree, TreeNode } from '@yurt-toolkit/core/locate';
import type { Path, Settings } from '@yurt-toolkit/core/model';
import { definitionsOf, type KindDefinition, type Target } from '@yurt-toolkit/schemas';

/** An object as far as it has been typed. Unlike an analysis, it exists for broken text too. */
export class WrittenObject {
  readonly kind: string;
  readonly apiVersion: string;
  /** Absent unless it is one of OpenYurt's. */
  readonly schema?: { readonly definition: KindDefinition; readonly target: Target };

  /** `root` is empty, except for an item of a List. Every other path starts there. */
  constructor(
    readonly tree: DocumentTree,
    readonly root: Path,
    settings: Settings,
  ) {
    this.kind = this.textAt(['kind']) ?? '';
    this.apiVersion = this.textAt(['apiVersion']) ?? '';
    const recognition = recognise({ apiVersion: this.apiVersion, kind: this.kind }, settings);
    const definition = recognition && (recognition.definition ?? definitionsOf(this.kind).at(-1));
    this.schema = definition && { definition, target: chooseTarget(definition, settings).target };
  }

  has(path: Path): boolean {
    return this.tree.nodeAt([...this.root, ...path]) !== undefined;
  }

  /** Undefined for a map, a list or a value that was left out. */
  textAt(path: Path): string | undefined {
    return this.scalarAt(path)?.text || undefined;
  }

  isTrue(path: Path): boolean {
    return this.scalarAt(path)?.value === true;
  }

  /** The keys or indexes at a path. */
  stepsAt(path: Path): (string | number)[] {
    return this.tree.childrenOf([...this.root, ...path]).map(({ step }) => step);
  }

  /** The text of each item of a list, or of one field of each. */
  textsAt(path: Path, ...field: string[]): string[] {
    return this.stepsAt(path).flatMap((step) => this.textAt([...path, step, ...field]) ?? []);
  }

  /** The Deployment or StatefulSet template of a resource that has one. */
  get template(): { readonly kind: 'Deployment' | 'StatefulSet'; readonly path: Path } | undefined {
    const holder = this.has(['spec', 'workload'])
      ? ['spec', 'workload', 'workloadTemplate']
      : ['spec', 'workloadTemplate'];
    const templates = [
      { kind: 'Deployment', path: [...holder, 'deploymentTemplate'] },
      { kind: 'StatefulSet', path: [...holder, 'statefulSetTemplate'] },
    ] as const;
    return templates.find(({ path }) => this.has(path));
  }

  private scalarAt(path: Path): Extract<TreeNode, { kind: 'scalar' }> | undefined {
    const node = this.tree.nodeAt([...this.root, ...path]);
    const content = node?.kind === 'alias' ? node.target : node;
    return content?.kind === 'scalar' ? content : undefined;
  }
}

/** A document's objects: itself, or the items of a List. */
export function writtenObjects(tree: DocumentTree, settings: Settings): WrittenObject[] {
  const whole = new WrittenObject(tree, [], settings);
  if (!whole.kind.endsWith('List')) return [whole];
  return whole.stepsAt(['items']).map((step) => new WrittenObject(tree, ['items', step], settings));
}

/** The object that a path of the document leads into, and the rest of the path. */
export function objectAt(
  tree: DocumentTree,
  path: Path,
  settings: Settings,
): { object: WrittenObject; path: Path } {
  const whole = new WrittenObject(tree, [], settings);
  const isItem = whole.kind.endsWith('List') && path[0] === 'items' && path.length > 2;
  if (!isItem) return { object: whole, path };
  return { object: new WrittenObject(tree, path.slice(0, 2), settings), path: path.slice(2) };
}
