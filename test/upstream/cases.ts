import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';
import { findDefinition, type Release } from '@yurt-toolkit/schemas';
import { filesOf, readRuleFixtures } from '../../scripts/rule-fixtures.js';
import { loadSeeds, type Loose } from '../oracle/seeds.js';
import { type Case, distinct, isPlainName, sharedPools } from './case.js';
import { cornerCases } from './corners.js';
import { mutantsFor } from './mutants.js';
import { overwritingCases } from './overwriting.js';

/** The OpenYurt resources of a text. A text that kubectl cannot read never reaches a manager. */
function resourcesIn(yaml: string): Loose[] {
  const readings = splitDocuments('', yaml).map(({ text }) => readDocument(text));
  if (readings.some(({ value }) => value === undefined)) return [];
  return readings
    .map(({ value }): Loose => value)
    .filter((value) => String(value?.apiVersion).includes('openyurt.io/'));
}

/** The names that most examples use. */
const usualPools = [
  sharedPools[0],
  ...['edge', 'edge-a', 'porto'].map((name) => ({ metadata: { name }, spec: { type: 'Edge' } })),
];

function caseOf(name: string, written: Loose[], edit?: Loose): Case {
  const has = (kind: string): boolean => written.some((object) => object.kind === kind);
  // A pool can have only one v1alpha2 PlatformAdmin, so these get their own.
  const taken = [...written, edit].map((object) => object?.spec?.poolName).filter(isPlainName);
  const added = [...new Set(has('NodePool') ? [] : taken)].map((pool) => ({
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'NodePool',
    metadata: { name: pool },
    spec: { type: 'Edge' },
  }));
  const objects = [...written, ...added];
  const hasPools = has('NodePool') || added.length > 0;
  const selects = JSON.stringify([objects, edit]).includes('"nodepoolSelector"');
  const needsCluster = (hasPools && selects) || has('YurtIngress');
  return { name, pools: hasPools ? [] : usualPools, objects, edit, needsCluster };
}

function fixtureCases(): Case[] {
  return Object.entries(readRuleFixtures()).flatMap(([rule, { wrong, right, update }]) => {
    if (filesOf(wrong).size > 0) return [];
    const [bad, good] = [resourcesIn(wrong), resourcesIn(right)];
    const changed = good.findIndex((each, at) => JSON.stringify(each) !== JSON.stringify(bad[at]));
    const edited = () => [good[changed], ...good.toSpliced(changed, 1)];
    return [
      caseOf(`fixture ${rule}, right`, good),
      update && changed >= 0
        ? caseOf(`fixture ${rule}, wrong`, edited(), bad[changed])
        : caseOf(`fixture ${rule}, wrong`, bad),
    ];
  });
}

/** Between them these pods use every field that Kubernetes checks, and so test the hash. */
function podCases(): Case[] {
  const target = { openyurt: 'embedded', kubernetes: 34 } as const;
  const seeds = [...loadSeeds('pods', target), ...loadSeeds('versions', target)];
  return seeds.flatMap(({ name, workload: { kind, spec } }) => {
    if (kind !== 'Deployment') return [];
    const { selector } = spec;
    const deploymentTemplate = { metadata: { labels: selector.matchLabels }, spec };
    const workloadTemplate = { deploymentTemplate };
    const nodepoolSelector = { matchLabels: { zone: 'a' } };
    const nodeSelectorTerm = { matchExpressions: [{ key: 'zone', operator: 'Exists' }] };
    const topology = { pools: [{ name: 'east', replicas: 1, nodeSelectorTerm }] };
    const wrap = (version: string, ofSet: object): Case =>
      caseOf(`pod ${name}, ${version}`, [
        {
          apiVersion: `apps.openyurt.io/${version}`,
          kind: 'YurtAppSet',
          metadata: { name: 'web' },
          spec: ofSet,
        },
      ]);
    return [
      wrap('v1beta1', { nodepoolSelector, workload: { workloadTemplate } }),
      wrap('v1alpha1', { selector, workloadTemplate, topology }),
    ];
  });
}

/** Gateways have no mutants, and each of these lacks a field that the CRD requires. */
function gatewayCases(): Case[] {
  const endpoints = [{ nodeName: 'one', type: 'tunnel' }];
  const specs = {
    v1alpha1: [{ endpoints: [{ underNAT: true }] }],
    v1beta1: [
      { endpoints: [{ type: 'tunnel' }] },
      { endpoints: [{ nodeName: 'one' }] },
      { endpoints, tunnelConfig: {} },
      { endpoints, proxyConfig: { proxyHTTPPort: '80' } },
    ],
  };
  return Object.entries(specs).flatMap(([version, all]) =>
    all.map((spec) => {
      const type = { apiVersion: `raven.openyurt.io/${version}`, kind: 'Gateway' };
      const gateway = { ...type, metadata: { name: 'north' }, spec };
      return caseOf(`gateway ${version}: ${JSON.stringify(spec)}`, [gateway]);
    }),
  );
}

/** Each once, and only those whose kinds and versions the release serves. */
function servedBy(release: Release, cases: readonly Case[], among: 'served' | 'native'): Case[] {
  const isServed = ({ apiVersion, kind }: Loose): boolean =>
    findDefinition(apiVersion, kind)?.[among].includes(release) === true &&
    // yurt-iot-dock has these, and not the manager.
    !kind.startsWith('Device');
  const fitting = cases.filter(
    ({ objects, edit }) => objects.length > 0 && [...objects, edit ?? objects[0]].every(isServed),
  );
  return distinct(fitting);
}

let written: { fixtures: Case[]; pods: Case[]; others: Case[] } | undefined;

/** The inputs that this project holds. */
export function ownCases(release: Release): Case[] {
  written ??= {
    fixtures: fixtureCases(),
    pods: podCases(),
    others: [...overwritingCases(), ...cornerCases(), ...gatewayCases()],
  };
  return [
    ...servedBy(release, written.fixtures, 'served'),
    ...servedBy(release, written.pods, 'native'),
    ...servedBy(release, written.others, 'native'),
    ...mutantsFor(release, 1),
  ];
}

/** A YAML file, a `.jsonl` file of `name` and `yaml`, or a folder whose `cases.json` lists files. */
function textsAt(path: string): { name: string; yaml: string }[] {
  const read = (file = ''): string => readFileSync(join(path, file), 'utf8');
  if (/\.ya?ml$/.test(path)) return [{ name: '', yaml: read() }];
  if (path.endsWith('.jsonl')) {
    const lines = read().trim().split('\n');
    return lines.map((line) => JSON.parse(line));
  }
  return JSON.parse(read('cases.json')).map(({ file }: Loose) => ({
    name: file,
    yaml: read(file),
  }));
}

export function casesAt(release: Release, path: string): Case[] {
  const cases = textsAt(path).map(({ name, yaml }) =>
    caseOf(`${basename(path)} ${name}`.trim(), resourcesIn(yaml)),
  );
  const served = servedBy(release, cases, 'served');
  if (served.length === 0) console.error(`${path} has no case that OpenYurt ${release} serves.`);
  return served;
}
