import {
  definitionsOf,
  type Field,
  hasField,
  type KindDefinition,
  newestKubernetes,
  type ObjectShape,
  type Range,
  type Shape,
  type Target,
} from '@yurt-toolkit/schemas';
import { type Finding, joinWords, type Path, quote, quoteSome } from '../../model/index.js';
import type { Walk } from './walk.js';

/** How many faults another apiVersion must explain before it is called the likely mistake. */
const faultsToBlameVersion = 2;

/** For a field that the shape has, but not in the chosen OpenYurt or Kubernetes version. */
export function explainOtherTarget(key: string, field: Field, walk: Walk): Finding {
  const { openyurt, kubernetes } = walk.target;
  const place = { path: walk.here(key), anchor: 'key' } as const;
  if (!hasField({ ...field, kubernetes: undefined }, walk.target)) {
    const where = field.releases
      ? `OpenYurt ${describeRange(field.releases, String)}, not in ${openyurt}`
      : `yurt-toolkit's own CRDs, not in those of OpenYurt ${openyurt}`;
    const message = `${quote(key)} exists in ${where}. Remove it, or target a release that has it.`;
    return { rule: 'field-of-other-release', ...place, message };
  }
  const versions = describeRange(field.kubernetes ?? {}, (minor) => `1.${minor}`);
  const where = `Kubernetes ${versions}, not in 1.${kubernetes}`;
  const message = `${quote(key)} exists in ${where}. Remove it, or target a version that has it.`;
  return { rule: 'field-of-other-kubernetes', ...place, message };
}

/** For a key that our Kubernetes types lack. Undefined unless the target is newer than they are. */
export function explainNewerKubernetes(
  key: string,
  path: Path,
  { kubernetes }: Target,
): Finding | undefined {
  if (kubernetes <= newestKubernetes) return undefined;
  const message = `${quote(key)} cannot be checked: Kubernetes 1.${kubernetes} is newer than yurt-toolkit knows, and 1.${newestKubernetes} has no such field. Check its spelling, or let the server judge it with "validate --cluster".`;
  return { rule: 'newer-kubernetes', path, message };
}

function describeRange<T>({ since, until }: Range<T>, name: (version: T) => string): string {
  if (since === undefined) return until === undefined ? '' : `${name(until)} and earlier`;
  if (until === undefined) return `${name(since)} and later`;
  return since === until ? name(since) : `${name(since)} to ${name(until)}`;
}

/** For a key that another API version of the kind has in the same place. */
export function explainOtherApiVersion(
  key: string,
  counterpart: string | undefined,
  walk: Walk,
): Finding | undefined {
  const { definition } = walk;
  if (definition === undefined) return undefined;
  const path = walk.here(key);
  const versions = inOtherApiVersion(definition, path);
  if (versions.length === 0) return undefined;
  const owners = `${definition.kind} ${joinWords(versions, 'and')}`;
  const advice = counterpart === undefined ? 'Remove it' : `Use ${quote(counterpart)}`;
  const message = `${quote(key)} is a field of ${owners}, not of ${definition.version}. ${advice}, or change the apiVersion.`;
  return { rule: 'field-of-other-api-version', path, anchor: 'key', message };
}

/** One finding to replace all others, when the resource is plainly written for another version. */
export function blameApiVersion(
  { findings, definition }: Walk,
  checkAgainst: (shape: ObjectShape) => readonly Finding[],
): Finding | undefined {
  const foreign = findings.filter(({ rule }) => rule === 'field-of-other-api-version');
  if (definition === undefined || foreign.length === 0) return undefined;
  const [best] = otherVersions(definition)
    .toReversed()
    .map((other) => ({ other, faults: checkAgainst(other.shape).length }))
    .sort((left, right) => left.faults - right.faults);
  if (best === undefined || findings.length - best.faults < faultsToBlameVersion) return undefined;

  const keys = [...new Set(foreign.map(({ path }) => String(path.at(-1))))];
  const cause = `This ${definition.kind} has the fields of ${best.other.version} (${quoteSome(keys)}), but declares ${definition.version}.`;
  return {
    rule: 'api-version-mismatch',
    path: ['apiVersion'],
    message: `${cause} Set apiVersion to ${quote(best.other.apiVersion)}, or rewrite it for ${definition.version}.`,
    related: foreign.map(({ path }) => ({ path, message: `Not a field of ${definition.version}` })),
  };
}

/** The kind's other API versions that have a field at a path. */
export function inOtherApiVersion(definition: KindDefinition, path: Path): string[] {
  return otherVersions(definition)
    .filter((other) => hasPath(other.shape, path))
    .map((other) => other.version);
}

function otherVersions(definition: KindDefinition): KindDefinition[] {
  return definitionsOf(definition.kind).filter((other) => other !== definition);
}

function hasPath(root: Shape, path: Path): boolean {
  let shape: Shape | undefined = root;
  for (const step of path) {
    if (shape?.type === 'object') shape = shape.fields.get(String(step))?.shape;
    else if (shape?.type === 'array' && typeof step === 'number') shape = shape.items;
    else shape = shape?.type === 'map' ? shape.values : undefined;
  }
  return shape !== undefined;
}
