// Finds the value of a workload that a refusal is about. Policies say that in words of their own.
import { podSpecPath, type Workload } from '@yurt-toolkit/core/kinds';
import {
  isList,
  isObject,
  listAt,
  type Path,
  startsWith,
  textAt,
  valueAt,
} from '@yurt-toolkit/core/model';
import { followFieldPath } from '../apply/field-path.js';
import { fieldNamedIn } from '../apply/refusals.js';

export interface Suspects {
  readonly workload: Workload;
  /** Whether the words are about its pod, whose paths start at the template. */
  readonly isAboutPod: boolean;
  /** A workload of the same resource that got no such words. */
  readonly innocent?: Workload | undefined;
  /** Whether the author wrote the value at a path. */
  readonly isWritten: (path: Path) => boolean;
}

type Entry = readonly [path: Path, value: unknown];

export const templatePath = ['spec', 'template'] as const;

const tooCommon = /^(spec|template|metadata|name|namespace|value|key|type|path|app|containers)$/;
const otherWords = new Map([
  ['image', /\b(images|tags?|registry|registries|digest|latest)\b/i],
  ['resources', /\b(limits?|requests|cpu|memory)\b/i],
  ['labels', /\blabel\b/i],
  ['annotations', /\bannotation\b/i],
]);

/** Kyverno, Gatekeeper and strict decoding put all their complaints into one message. */
export function complaintsIn(text: string): string[] {
  return text.split(/(?<=at path \S+) (?=\S+: )| (?=\[[a-z][\w.-]*\] )|, (?=unknown field )/);
}

/** As deep a path as the words justify: at least the pod template. */
export function pathMeantBy(words: string, suspects: Suspects): Path {
  const { workload, isAboutPod } = suspects;
  const start = isAboutPod ? templatePath : [];
  const root = valueAt(workload, start);
  const pointer = /(?<![\w.:/])\/(?:spec|metadata)\/\S*/.exec(words)?.[0];
  const named = pointer
    ? followPointer(pointer, root)
    : followFieldPath(fieldNamedIn(words), root).path;
  return named.length > 1 ? [...start, ...named] : guess(words, suspects);
}

function followPointer(pointer: string, root: unknown): Path {
  const path: (string | number)[] = [];
  for (const text of pointer.split('/').slice(1)) {
    const step = isList(valueAt(root, path)) ? Number(text) : text;
    if (valueAt(root, [...path, step]) === undefined) break;
    path.push(step);
  }
  return path;
}

/** By the values and field names that the words have, and by what sets this workload apart. */
function guess(text: string, { workload, isAboutPod, innocent, isWritten }: Suspects): Path {
  const words = new Set(text.split(/[^\w./:@-]+/).map((word) => word.replace(/[.:]+$/, '')));
  const lowered = new Set(text.toLowerCase().split(/\W+/));
  const isNamed = (key: unknown): boolean =>
    typeof key === 'string' &&
    !tooCommon.test(key) &&
    (words.has(key) || lowered.has(key.toLowerCase()) || otherWords.get(key)?.test(text) === true);
  const container = containerNamedIn(text, workload);
  const start = container ?? (isAboutPod ? templatePath : []);
  const scoreOf = ([path, value]: Entry): number => {
    const isScalar = typeof value !== 'object';
    // A label's value or a name is often the application's, which any message may have.
    const isTelling = !path.includes('labels') && !(path.length === 6 && path[5] === 'name');
    const isQuoted = typeof value === 'string' && isTelling && words.has(value);
    const differs = isScalar && innocent !== undefined && valueAt(innocent, path) !== value;
    const keys = isScalar || isNamed(path.at(-1)) ? path.filter(isNamed).length : 0;
    return 4 * Number(isQuoted) + 3 * Number(differs) + 2 * keys;
  };
  const scored = entriesUnder(start, valueAt(workload, start))
    .filter(([path]) => path[1] !== 'selector')
    .map((entry) => ({ path: entry[0], score: scoreOf(entry) }))
    .filter(({ path, score }) => score > 0 && isWritten(path));
  const most = scored.reduce((highest, { score }) => Math.max(highest, score), 0);
  const best = scored.filter(({ score }) => score === most).map(({ path }) => path);
  // What the workload and its pods both have is taken as the workload's, since that was refused.
  const outer = best.filter(([first]) => first === 'metadata');
  const shared = commonStart(outer.length > 0 ? outer : best);
  if (shared.length > 1) return shared;
  return container ?? templatePath;
}

function containerNamedIn(text: string, workload: Workload): Path | undefined {
  const name = /\bcontainers? \W?([a-z0-9-]+)/i.exec(text)?.[1];
  for (const list of ['containers', 'initContainers']) {
    const containers = listAt(workload, [...podSpecPath, list]);
    const index = containers.findIndex((container) => textAt(container, ['name']) === name);
    if (index >= 0) return [...podSpecPath, list, index];
  }
  return undefined;
}

function entriesUnder(path: Path, value: unknown): Entry[] {
  const fields = isObject(value) ? Object.entries(value) : [];
  const children = isList(value) ? [...value.entries()] : fields;
  const below = children.flatMap(([step, child]) =>
    child === undefined ? [] : entriesUnder([...path, step], child),
  );
  return [[path, value], ...below];
}

function commonStart([first = [], ...others]: readonly Path[]): Path {
  let start = first;
  while (!others.every((path) => startsWith(path, start))) start = start.slice(0, -1);
  return start;
}
