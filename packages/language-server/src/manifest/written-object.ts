import { parsePointer } from '@yurt-toolkit/core/kubernetes';
import { type Path, type Settings, startsWith } from '@yurt-toolkit/core/model';
import { chooseTarget, recognise } from '@yurt-toolkit/core/schema';
import type { DocumentTree, TreeNode } from '@yurt-toolkit/core/yaml';
import { definitionsOf, type KindDefinition, type Target } from '@yurt-toolkit/schemas';

export interface Header {
  readonly kind: string;
  readonly apiVersion: string;
}

/** What the meaning of a file's text depends on. */
export interface Reading {
  readonly settings: Settings;
  /** For a file that a kustomization uses as a JSON patch, what it is applied to. */
  patchTarget(): Header | undefined;
}

/** The `value` of a JSON patch operation is the part of its target that is at `start`. */
interface Part {
  readonly header: Header;
  readonly start: Path;
}

/** An object as far as it has been typed. Unlike an analysis, it exists for broken text too. */
export class WrittenObject {
  readonly kind: string;
  readonly apiVersion: string;
  /** Absent unless it is one of OpenYurt's. */
  readonly schema?: { readonly definition: KindDefinition; readonly target: Target };

  /** The path in the object of what is at `root`. */
  readonly start: Path;

  /** `root` is empty, except for an item of a List and for a `part`. */
  constructor(
    readonly tree: DocumentTree,
    readonly root: Path,
    settings: Settings,
    part?: Part,
  ) {
    this.start = part?.start ?? [];
    this.kind = part?.header.kind ?? this.textAt(['kind']) ?? '';
    this.apiVersion = part?.header.apiVersion ?? this.textAt(['apiVersion']) ?? '';
    const recognition = recognise({ apiVersion: this.apiVersion, kind: this.kind }, settings);
    const definition = recognition && (recognition.definition ?? definitionsOf(this.kind).at(-1));
    this.schema = definition && { definition, target: chooseTarget(definition, settings).target };
  }

  has(path: Path): boolean {
    return this.nodeAt(path) !== undefined;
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
    const inTree = this.inTree(path);
    return inTree ? this.tree.childrenOf(inTree).map(({ step }) => step) : [];
  }

  /** The text of each item of a list, or of one field of each. */
  textsAt(path: Path, ...field: string[]): string[] {
    return this.stepsAt(path).flatMap((step) => this.textAt([...path, step, ...field]) ?? []);
  }

  /** The paths of the keys or items at a path. */
  pathsAt(path: Path): Path[] {
    return this.stepsAt(path).map((step) => [...path, step]);
  }

  /** Where a path of the workload is written: in the template, or else in the object itself. */
  inTemplate(...path: Path): Path {
    return [...(this.template?.path ?? []), ...path];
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

  private inTree(path: Path): Path | undefined {
    const { root, start } = this;
    return startsWith(path, start) ? [...root, ...path.slice(start.length)] : undefined;
  }

  private nodeAt(path: Path): TreeNode | undefined {
    const inTree = this.inTree(path);
    return inTree && this.tree.nodeAt(inTree);
  }

  private scalarAt(path: Path): Extract<TreeNode, { kind: 'scalar' }> | undefined {
    const node = this.nodeAt(path);
    const content = node?.kind === 'alias' ? node.target : node;
    return content?.kind === 'scalar' ? content : undefined;
  }
}

/** A document's objects: itself, the items of a List, or the values of a JSON patch. */
export function writtenObjects(tree: DocumentTree, reading: Reading): WrittenObject[] {
  const { settings } = reading;
  const whole = new WrittenObject(tree, [], settings);
  const header = tree.nodeAt([])?.kind === 'list' ? reading.patchTarget() : undefined;
  if (header)
    return whole.stepsAt([]).flatMap((step) => patchValue(whole, step, header, settings) ?? []);
  if (!whole.kind.endsWith('List')) return [whole];
  return whole.stepsAt(['items']).map((step) => new WrittenObject(tree, ['items', step], settings));
}

/** The object that a path of the document leads into, and the path in that object. */
export function objectAt(
  tree: DocumentTree,
  path: Path,
  reading: Reading,
): { object: WrittenObject; path: Path } {
  const { settings } = reading;
  const whole = new WrittenObject(tree, [], settings);
  const [step, key] = path;
  if (typeof step === 'number' && key === 'value') {
    const header = reading.patchTarget();
    const object = header && patchValue(whole, step, header, settings);
    if (object) return { object, path: [...object.start, ...path.slice(2)] };
  }
  const isItem = whole.kind.endsWith('List') && step === 'items' && path.length > 2;
  if (!isItem) return { object: whole, path };
  return { object: new WrittenObject(tree, path.slice(0, 2), settings), path: path.slice(2) };
}

function patchValue(
  patch: WrittenObject,
  operation: string | number,
  header: Header,
  settings: Settings,
): WrittenObject | undefined {
  const pointer = patch.textAt([operation, 'path']);
  if (!pointer?.startsWith('/')) return undefined;
  const start = parsePointer(pointer).map(stepOf);
  return new WrittenObject(patch.tree, [operation, 'value'], settings, { header, start });
}

/** The items of a list all have one shape, so the end of one may as well be its start. */
function stepOf(token: string): string | number {
  if (token === '-') return 0;
  return /^\d+$/.test(token) ? Number(token) : token;
}
