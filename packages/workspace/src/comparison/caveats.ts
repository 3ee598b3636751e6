import { fieldsOf } from '@yurt-toolkit/core/live';
import { quoteSome, titleOf, valueAt } from '@yurt-toolkit/core/model';
import type { Changes } from './compare.js';
import { differs, isOpaque, type Pair } from './pairs.js';
import { nameOf, type Snapshot } from './snapshot.js';

/** What the old side lacks, since it cannot be read. */
export function gapsIn({ envs, failures }: Snapshot): string[] {
  const unreadable = envs.flatMap(({ name, environment: { outcome }, documents }) => [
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

/** Says which resources change in pools that are not known. `supply` is how to give NodePools. */
export function unknownPools(pairs: readonly Pair[], changes: Changes, supply: string): string[] {
  return [...uncompared(pairs), ...withNewValues(pairs), ...poolless(changes, supply)];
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

function poolless({ resources, objects }: Changes, supply: string): string[] {
  const changed = new Set(objects.map(({ name }) => name));
  // A NodePool that does not serve a resource here may still be selected by it on the cluster.
  const changesPools = [...changed].some((name) => name.startsWith('NodePool'));
  const names = resources
    .filter(({ pools }) => pools.length === 0)
    .map(({ resource }) => titleOf(resource))
    .filter((name) => changesPools || changed.has(name));
  if (names.length === 0) return [];
  return [
    `The input has no NodePool for ${quoteSome(names)}. To see what happens to the pools, ${supply}.`,
  ];
}
