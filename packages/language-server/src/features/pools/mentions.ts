// Where manifests name a pool.
import { wellKnownKeys } from '@yurt-toolkit/core/kinds';
import {
  desiredPoolLabel,
  nodeLabel,
  type Path,
  scalarsIn,
  type Span,
  valueAt,
} from '@yurt-toolkit/core/model';
import type { TreeNode } from '@yurt-toolkit/core/yaml';
import type { Kind } from '@yurt-toolkit/schemas';
import { type Cursor, type ManifestDocument, treeOf, treeOfText } from '../../manifest/manifest.js';
import { type Reading, type WrittenObject, writtenObjects } from '../../manifest/written-object.js';

/** The fields that hold a pool's name, with `*` for an index. */
const poolFields: Partial<Record<Kind, readonly string[]>> = {
  YurtAppSet: [
    'spec.pools.*',
    'spec.workload.workloadTweaks.*.pools.*',
    'spec.topology.pools.*.name',
  ],
  UnitedDeployment: ['spec.topology.pools.*.name'],
  YurtAppOverrider: ['entries.*.pools.*'],
  PlatformAdmin: ['spec.poolName', 'spec.nodepools.*'],
  Device: ['spec.nodePool'],
  DeviceService: ['spec.nodePool'],
  DeviceProfile: ['spec.nodePool'],
  RolloutPlan: ['spec.stages.*.pools.*'],
  YurtIngress: ['spec.pools.*.name'],
};

/** Labels whose value is a pool's name, in an object of any kind. */
const poolLabels: readonly unknown[] = [
  nodeLabel,
  desiredPoolLabel,
  wellKnownKeys.poolLabel,
  'openyurt.io/pool-name',
];

const hidingRules = [
  'unknown-field',
  'misplaced-field',
  'wrong-nesting',
  'wrong-type',
  'missing-dash',
  'extra-dash',
  'field-of-other-api-version',
];

export interface PoolMention {
  readonly name: string;
  /** Of the name alone, without quotes or an overrider's `-`. */
  readonly span: Span;
  /** Whether the name is the whole of a plain scalar. */
  readonly bare: boolean;
  /** Whether it is a NodePool's own name. */
  readonly defines: boolean;
}

/** Whether the value at a path refers to a pool by name. */
export function refersToPool(object: WrittenObject, path: Path): boolean {
  if (poolLabels.includes(path.at(-1))) return true;
  if (path.at(-2) === 'values')
    return poolLabels.includes(object.textAt([...path.slice(0, -2), 'key']));
  const fields = object.schema && poolFields[object.schema.definition.kind];
  return fields?.includes(patternOf(path)) ?? false;
}

export function patternOf(path: Path): string {
  return path.map((step) => (typeof step === 'number' ? '*' : step)).join('.');
}

/** In order of position. A name that is reached through aliases counts once, at its anchor. */
export function poolMentions(document: ManifestDocument, reading: Reading): PoolMention[] {
  // A key that is indented wrongly is read as its author meant it.
  const reindented = document.analysis?.reindented;
  const tree = reindented ? treeOfText(reindented.text) : treeOf(document);
  const mentions = new Map<number, PoolMention>();
  // Only in a document that was read have aliases been found to expand within the limit.
  const followsAliases = document.analysis?.readable ?? false;
  for (const object of writtenObjects(tree, reading)) {
    const kind = object.schema?.definition.kind;
    const visit = (written: TreeNode | undefined, path: Path): void => {
      const node = written?.kind === 'alias' && followsAliases ? written.target : written;
      if (node === undefined || node.kind === 'alias' || path[0] === 'status') return;
      if (node.kind !== 'scalar') {
        for (const { step, value, merges } of node.members)
          visit(value, merges ? path : [...path, step]);
        return;
      }
      const defines = kind === 'NodePool' && patternOf(path) === 'metadata.name';
      if (!defines && !refersToPool(object, path)) return;
      const name = kind === 'YurtAppOverrider' ? node.text.replace(/^-/, '') : node.text;
      const end = node.style === 'plain' ? node.end : node.end - 1;
      const start = end - name.length;
      const origin = reindented?.originalOffset(start) ?? start;
      const span = { start: origin, end: origin + name.length };
      const isLiteral =
        /^\w[\w.-]*$/.test(name) && document.source.text.slice(span.start, span.end) === name;
      if (isLiteral && !mentions.get(end)?.defines)
        mentions.set(end, { name, span, bare: start === node.start, defines });
    };
    visit(tree.nodeAt(object.root), object.start);
  }
  return [...mentions.values()].sort((left, right) => left.span.start - right.span.start);
}

/** Whether a mistake in a document may hide a mention of a name from `poolMentions`. */
export function mayHideMention(
  document: ManifestDocument,
  reading: Reading,
  name: string,
): boolean {
  const { source, analysis } = document;
  if (analysis?.readable) {
    return analysis.objects.some(({ value, findings }) =>
      findings.some(
        ({ rule, path }) =>
          hidingRules.includes(rule) &&
          scalarsIn([valueAt(value, path)], (scalar) => scalar === name).length > 0,
      ),
    );
  }
  const words = source.text.split(/[^\w.-]+/).filter((word) => word === name);
  return words.length > poolMentions(document, reading).filter((one) => one.name === name).length;
}

/** The cursor may be on a quote. */
export function mentionAt({ document, offset }: Cursor, reading: Reading): PoolMention | undefined {
  return poolMentions(document, reading).find(({ span, bare }) => {
    const margin = bare ? 0 : 1;
    return span.start - margin <= offset && offset <= span.end + margin;
  });
}
