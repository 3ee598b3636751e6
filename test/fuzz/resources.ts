import { formatPointer } from '@yurt-toolkit/core/kubernetes';
import { type Path, valueAt } from '@yurt-toolkit/core/model';
import fc from 'fast-check';
import { pathsIn } from '../../packages/core/src/testing/paths.js';
import {
  alphaSet,
  betaSet,
  daemon,
  nodePool,
  overrider,
  topologyPool,
} from '../../packages/core/src/testing/workloads.js';
import { Mutator } from '../oracle/mutator.js';
import { loadSeeds, type Loose, type Template } from '../oracle/seeds.js';
import { resourceGroups } from './corpus.js';
import { awkwardWords, copyOf, differences, mutated, pick } from './values.js';

export const embedded = { openyurt: 'embedded', kubernetes: 34 } as const;

const seeds = [...loadSeeds('pods', embedded), ...loadSeeds('workloads', embedded)];

/** A valid template, and the one that a pool should get: slightly changed, or quite another. */
export const templatePairs: fc.Arbitrary<[Template, Template]> = fc
  .tuple(fc.constantFrom(...seeds), fc.nat())
  .map(([seed, number]) => {
    const sameKind = seeds.filter(({ workload }) => workload.kind === seed.workload.kind);
    const other =
      number % 4 === 0 ? pick(sameKind, number >> 2) : new Mutator([seed], embedded, number).next();
    return [copyOf(seed.workload), copyOf(other.workload)];
  });

/** A JSON patch, in a tweak's notation, that leads from one value to the other. */
export function patchesBetween(from: unknown, to: unknown): Loose[] {
  return differences(from, to).map((path) => {
    const value = valueAt(to, path);
    if (value === undefined) return { operation: 'remove', path: formatPointer(path) };
    const operation = valueAt(from, path) === undefined ? 'add' : 'replace';
    return { operation, path: formatPointer(path), value };
  });
}

/** Patches at or near the paths of a template, with values that it holds elsewhere. */
function strayPatches(template: Template): fc.Arbitrary<Loose[]> {
  const paths = pathsIn(template).filter(([first]) => first !== 'kind');
  const controlled: Path[] = [
    ['metadata', 'labels'],
    ['metadata', 'name'],
    ['spec', 'replicas'],
  ];
  const patch = fc
    .tuple(
      fc.constantFrom('add', 'replace', 'remove'),
      fc.constantFrom(...paths, ...controlled),
      fc.option(awkwardWords, { freq: 2 }),
      fc.option(awkwardWords, { freq: 2 }),
    )
    .map(([operation, path, step, word]) => ({
      operation,
      path: formatPointer(step === null ? path : [...path.slice(0, -1), step]),
      value: word ?? valueAt(template, path) ?? null,
    }));
  return fc.array(patch, { maxLength: 1 });
}

const poolChoices = fc.constantFrom(
  { pools: ['east'] },
  { pools: ['east', 'west'] },
  { nodepoolSelector: { matchLabels: { tier: 'edge' } } },
  { nodepoolSelector: { matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] } },
);
const setNames = fc.oneof(
  { arbitrary: fc.constantFrom('web', 'web.eu', '1st'), weight: 5 },
  fc.integer({ min: 36, max: 66 }).map((length) => 'a'.repeat(length)),
);
const taint = { key: 'outdoor', value: 'yes', effect: 'NoExecute' };
const pools = [nodePool('east', { tier: 'edge' }, { taints: [taint] }), nodePool('west')];

function setsOf([from, to]: [Template, Template]): fc.Arbitrary<Loose[]> {
  const { kind, ...written } = from;
  const field = kind === 'Deployment' ? 'deploymentTemplate' : 'statefulSetTemplate';
  const template = { [field]: { metadata: { labels: { app: 'web' } }, ...written } };
  const patch = { metadata: to.metadata, spec: to.spec };
  const image = { name: from.spec.template.spec.containers[0].name, targetImage: 'web:2' };
  return fc
    .tuple(fc.nat(4), setNames, poolChoices, strayPatches(from))
    .map(([form, name, choice, strays]) => {
      const patches = [...patchesBetween(from, to), ...strays];
      const tweaks = [
        { pools: ['east', 'west'], tweaks: { replicas: 2, containerImages: [image] } },
        { ...choice, tweaks: { patches } },
      ];
      const entries = [{ pools: ['*', '-west'], items: [{ replicas: 2 }], patches }];
      const topology = [topologyPool('east', { patch, tolerations: [taint] }), { name: 'west' }];
      if (form <= 1) return [betaSet({ name, choice, template, tweaks })];
      if (form === 2) return [{ ...alphaSet(topology, template), metadata: { name } }];
      if (form === 3) return [daemon(template), overrider('YurtAppDaemon', entries)];
      return [alphaSet([topologyPool('east')], template), overrider('YurtAppSet', entries)];
    })
    .map((resources) => [...resources, ...pools]);
}

/** Workload resources of each kind with their pools, tweaks, overriders and patches. */
export const patchedSets: fc.Arbitrary<Loose[]> = templatePairs.chain(setsOf);

/** Resources that belong together, of every kind, many of them damaged. */
export const mutatedGroups: fc.Arbitrary<Loose[]> = mutated(
  fc.oneof(patchedSets, fc.constantFrom(...resourceGroups)),
);
