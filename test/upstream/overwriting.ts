// Bad values that a later patch, tweak or entry overwrites. Few mutants have both.
import type { Loose } from '../oracle/seeds.js';
import { type Case, digest, sharedPools } from './case.js';
import { seedOf } from './mutants.js';

const container = '/spec/template/spec/containers/0';
/** A path, a bad value and a good one. */
const values: [string, unknown, unknown][] = [
  ['/spec/replicas', 'two', 2],
  ['/spec/replicas', -1, 2],
  ['/spec/minReadySeconds', 2 ** 40, 5],
  [`${container}/image`, 2, 'web:2'],
  [`${container}/image`, ' web:2', 'web:2'],
  [`${container}/resources`, { limits: { cpu: 'lots' } }, { limits: { cpu: '1' } }],
  ['/spec/template/metadata/labels/site', 'Not Valid', 'east'],
];
const unrelated = { operation: 'add', path: `${container}/workingDir`, value: '/srv' };
const both = ['east', 'west'];

/** A tweak or an entry. */
interface Change {
  readonly pools: string[];
  readonly replicas?: number;
  readonly patches?: object[];
}

function arrangements(): [string, Change[]][] {
  const apart = (name: string, bad: object, good: object): [string, Change[]][] =>
    [both, ['east']].map((pools) => [
      `${name}, by the next in ${pools.join()}`,
      [
        { pools: both, ...bad },
        { pools, ...good },
      ],
    ]);
  const ofPatches = values.flatMap(([path, value, better]): [string, Change[]][] => {
    const name = `${path} = ${JSON.stringify(value)}`;
    const bad = { operation: 'add', path, value };
    const good = { operation: 'add', path, value: better };
    return [
      [`${name}, by its own patch`, [{ pools: both, patches: [bad, unrelated, good] }]],
      ...apart(name, { patches: [bad] }, { patches: [good] }),
    ];
  });
  const patches = [{ operation: 'replace', path: '/spec/replicas', value: 2 }];
  const removed = ['add', 'remove'].map((operation) => ({ ...unrelated, operation, value: 1 }));
  return [
    ...ofPatches,
    ['a number, by its own removal', [{ pools: both, patches: removed }]],
    ['replicas, by its own patch', [{ pools: both, replicas: -1, patches }]],
    ...apart('replicas', { replicas: -1 }, { replicas: 2 }),
  ];
}

export function overwritingCases(): Case[] {
  return ['sets', 'daemon-overriders', 'set-overriders'].flatMap((family) =>
    arrangements().map(([name, changes]): Case => {
      const objects: Loose[] = seedOf(family, `o${digest([family, name], 6)}`);
      if (family === 'sets') {
        const tweaks = changes.map(({ pools, ...tweaks }) => ({ pools, tweaks }));
        objects[0].spec.workload.workloadTweaks = tweaks;
      } else {
        objects[0].entries = changes.map(({ replicas, ...entry }) =>
          replicas === undefined ? entry : { ...entry, items: [{ replicas }] },
        );
      }
      return { name: `overwritten in ${family}: ${name}`, pools: sharedPools, objects };
    }),
  );
}
