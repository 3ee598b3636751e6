// `diff --from`: two versions of the input, with no cluster.
import { existsSync } from 'node:fs';
import { fieldsOf } from '@yurt-toolkit/core/live';
import { quoteSome, UserError, valueAt } from '@yurt-toolkit/core/model';
import { ProjectSettings, type SettingsFile, type SettingsReader } from '@yurt-toolkit/workspace';
import { displayPath, readSettingsFile } from '@yurt-toolkit/workspace/disk';
import type { DiffOptions } from '../definitions/diff.js';
import { checkUpdates } from './check.js';
import { compare } from './compare.js';
import type { Comparison } from './comparison.js';
import { differs, isOpaque, type Pair, pairUp } from './pairs.js';
import { nameOf, type Snapshot, takeSnapshot } from './snapshot.js';
import { titleOf } from './wording.js';

/** Throws `UserError` if the new side is unfit to compare, once its findings are on stderr. */
export async function compareOffline(
  from: readonly string[],
  paths: readonly string[],
  options: DiffOptions,
): Promise<Comparison> {
  const missing = from.find((path) => path !== '-' && !existsSync(path));
  if (missing !== undefined) {
    throw new UserError(
      `Cannot read ${missing}: it does not exist. Give --from the old file or folder, or - for stdin.`,
    );
  }
  const next = await takeSnapshot(paths, options);
  const onlyNew = { filename: [], kustomize: [], nodepools: [], edgexCatalogue: undefined };
  const notes: string[] = [];
  const old = await takeSnapshot(from, { ...options, ...onlyNew }, oldSettingsReader(next, notes));
  const pairs = withoutUnbuilt(pairUp(old, next), next);
  const illegalUpdates = await checkUpdates(next, pairs, options.validate);
  const found = compare(pairs, next.input);
  const unknown = [...uncompared(pairs), ...withNewValues(pairs), ...poolless(found)];
  const caveats = [...notes, ...gapsIn(old), ...next.input.notes, ...unknown];
  return { ...found, illegalUpdates, caveats, hasUnknownPools: unknown.length > 0 };
}

/** A change may be the very repair of a `.yurt.yaml`, so the new one stands in for a faulty one. */
function oldSettingsReader(next: Snapshot, notes: string[]): SettingsReader {
  return (path): SettingsFile | undefined => {
    try {
      return readSettingsFile(path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      notes.push(`In the old version: Cannot use ${displayPath(path)}. The new settings apply.`);
      const origin = new ProjectSettings(readSettingsFile).originOf(next.root);
      return origin && readSettingsFile(origin.file);
    }
  };
}

/** An overlay that could not be built has not lost its resources. */
function withoutUnbuilt(pairs: readonly Pair[], { sites, input }: Snapshot): Pair[] {
  const unbuilt = sites.filter(({ environment }) => environment.outcome?.obstacle);
  if (unbuilt.length > 0 && !sites.some(({ environment }) => environment.outcome?.build)) {
    throw new UserError(['Nothing was compared.', ...input.failures, ...input.notes].join(' '));
  }
  const names = new Set(unbuilt.map(({ name }) => name));
  return pairs.filter(({ before, after }) => after ?? !names.has(before?.site.name ?? ''));
}

function gapsIn({ sites, failures }: Snapshot): string[] {
  const unreadable = sites.flatMap(({ name, environment: { outcome }, documents }) => [
    ...(outcome?.failure !== undefined && failures.length === 0 ? [name] : []),
    ...documents
      .filter(({ readable, objects }) => !readable || objects.some(isOpaque))
      .map(({ document }) => `${document.file}:${document.line}`),
  ]);
  const gaps = unreadable.length > 0 ? [`Cannot use ${quoteSome(unreadable)}.`] : [];
  return [...failures, ...gaps].map(
    (gap) => `In the old version: ${gap} What it held counts as absent.`,
  );
}

function uncompared(pairs: readonly Pair[]): string[] {
  const names = pairs
    .filter(differs)
    .flatMap(({ after }) => (after && isOpaque(after.object) && nameOf(after.object)) || []);
  if (names.length === 0) return [];
  return [
    `The pools of ${quoteSome(names)} were not compared, because of an ignored error, or a variable that stands for a whole list or map.`,
  ];
}

/** Where Flux takes its variables from: a Kustomization, a ConfigMap or a Secret. */
const variableSources = [['spec', 'postBuild', 'substitute'], ['data'], ['stringData']];

function withNewValues(pairs: readonly Pair[]): string[] {
  const changed = new Set(
    pairs.flatMap(({ before, after }) =>
      variableSources.flatMap((path) => {
        const [old, next] = [before, after].map((side) =>
          fieldsOf(valueAt(side?.object.value, path)),
        );
        return Object.keys({ ...old, ...next }).filter((key) => old?.[key] !== next?.[key]);
      }),
    ),
  );
  const names = pairs.flatMap(({ before, after }) => {
    if (!before || !after?.object.variables) return [];
    const used = JSON.stringify(after.object.value).matchAll(/\$\{(\w+)/g);
    return [...used].some(([, name = '']) => changed.has(name)) ? (nameOf(after.object) ?? []) : [];
  });
  if (names.length === 0) return [];
  return [
    `A variable in ${quoteSome([...new Set(names)])} gets a new value, which may change pools. That was not compared.`,
  ];
}

function poolless({ resources, objects }: Pick<Comparison, 'resources' | 'objects'>): string[] {
  const changed = new Set(objects.map(({ name }) => name));
  const names = resources
    .filter(({ pools }) => pools.length === 0)
    .map(({ resource }) => titleOf(resource))
    .filter((name) => changed.has(name));
  if (names.length === 0) return [];
  return [
    `The input has no NodePool for ${quoteSome(names)}. To see what happens to the pools, add "--nodepools PATH".`,
  ];
}
