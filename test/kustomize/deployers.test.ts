import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { pool } from '../cli/manifests.js';
import { appSet, containers, lacksKustomize, TestRepository } from './repository.js';

const set = appSet('porto');
const withoutImage = set.replace(/ +image.*\n/, '');
const withMemory = `${set}                  resources: { limits: { memory: "\${MEMORY}" } }\n`;
const addImage = (target: string) =>
  `[{target: {${target}}, patch: '[{"op": "add", "path": "${containers}/0/image", "value": "nginx:1.27"}]'}]`;
const flux = (spec = '', source = 'flux-system') => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: { name: apps }
spec:
  sourceRef: { kind: GitRepository, name: ${source} }
  path: ./apps
  ${spec}
`;
const application = (url: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  source: { repoURL: "${url}", path: apps, kustomize: { patches: ${addImage('name: web')} } }
`;
const kustomized = (text: string, more = '') => ({
  '.git/config': '[remote "origin"]\n\turl = git@example.com:shops/fleet.git\n',
  'apps/kustomization.yaml': `resources: [web.yaml]\n${more}`,
  'apps/web.yaml': text,
});
const elsewhere = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: { name: other }
spec: { url: "https://example.com/shops/other" }
`;

describe.skipIf(lacksKustomize())('a repository is judged as its deployer takes it', () => {
  it.each<[string, Record<string, string>, string[]]>([
    [
      "Flux's patches run before the folder's own labels",
      {
        ...kustomized(withoutImage, 'labels: [{pairs: {a: b}}]'),
        'sync.yaml': flux(`patches: ${addImage('labelSelector: a=b')}`),
      },
      ['apps/web.yaml missing-field'],
    ],
    [
      'Flux takes every file below a plain folder, but for those that it ignores',
      {
        'sync.yaml': flux(),
        'apps/a/web.yaml': set,
        'apps/b/web.yaml': set,
        'apps/.sops.yaml': 'creation_rules: []\n',
        'apps/.sourceignore': 'a-note.yaml\n',
        'apps/a-note.yaml': 'owner: us\n',
      },
      ['apps/b/web.yaml duplicate-resource'],
    ],
    [
      "another repository's path is not looked up",
      {
        ...kustomized(set),
        'sync.yaml': `${flux('components: [absent]', 'other')}---\n${elsewhere}`,
      },
      [],
    ],
    [
      "a ConfigMap's value is filled in",
      {
        ...kustomized(withMemory),
        'sync.yaml': flux('postBuild: { substituteFrom: [{ kind: ConfigMap, name: sizes }] }'),
        'sizes.yaml':
          'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sizes}\ndata: {MEMORY: 1GB}',
      },
      ['apps/web.yaml invalid-quantity'],
    ],
    [
      "a Secret's value stays unknown",
      {
        ...kustomized(withMemory),
        'sync.yaml': flux('postBuild: { substituteFrom: [{ kind: Secret, name: sizes }] }'),
      },
      [],
    ],
    [
      'nothing is filled in without postBuild',
      { ...kustomized(withMemory), 'sync.yaml': flux() },
      ['apps/web.yaml invalid-quantity'],
    ],
    [
      'a quantity needs a deployer to fill it in',
      kustomized(withMemory),
      ['apps/web.yaml undeclared-variable'],
    ],
    ['or a declaration', { 'web.yaml': withMemory, '.yurt.yaml': 'variables: [MEMORY]' }, []],
    [
      'a JSON patch of a Flux object counts',
      {
        ...kustomized(withMemory.replace(/ +image.*\n/, '')),
        'cluster/sync.yaml': flux('postBuild: { substitute: { MEMORY: 1Gi } }'),
        'cluster/kustomization.yaml': `resources: [sync.yaml]
patches:
  - target: { kind: Kustomization }
    patch: |
      - { op: replace, path: /spec/postBuild/substitute/MEMORY, value: 1GB }
      - { op: add, path: /spec/patches, value: ${addImage('name: web')} }
`,
      },
      ['apps/web.yaml invalid-quantity'],
    ],
    ...['list: { elements: [{ path: apps }] }', 'git: { directories: [{ path: "ap*" }] }'].map(
      (generator): [string, Record<string, string>, string[]] => [
        `an ApplicationSet's patches count, with ${generator}`,
        {
          ...kustomized(withoutImage),
          'set.yaml': application('https://example.com/shops/fleet')
            .replace('kind: Application', '$&Set')
            .replace('path: apps', 'path: "{{path}}"')
            .replace('spec:\n', `spec:\n generators: [{ ${generator} }]\n template:\n  spec:\n `),
        },
        [],
      ],
    ),
    [
      'a folder that an ArtifactGenerator copies is followed',
      {
        ...kustomized(withMemory),
        'sync.yaml': `${flux('postBuild: { substitute: { MEMORY: 1GB } }').replace('GitRepository', 'ExternalArtifact')}---
apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
spec:
  sources: [{ alias: repo, kind: OCIRepository, name: all }]
  artifacts: [{ name: flux-system, copy: [{ from: "@repo/apps/", to: "@artifact/apps/" }] }]
`,
      },
      ['apps/web.yaml invalid-quantity'],
    ],
    [
      "an Application's patches count",
      { ...kustomized(withoutImage), 'argo.yaml': application('https://example.com/shops/fleet') },
      [],
    ],
    [
      "another repository's Application does not",
      { ...kustomized(withoutImage), 'argo.yaml': application('https://example.com/shops/other') },
      ['apps/web.yaml missing-field'],
    ],
    [
      "Fleet's patch file changes the file of its name",
      {
        'fleet.yaml': 'targetCustomizations: [{ name: a, yaml: { overlays: [a] } }]',
        'web.yaml': set,
        'overlays/a/web_patch.yaml': set.replace(
          /spec:[^]*/,
          'spec: { revisionHistoryLimit: few }',
        ),
      },
      ['overlays/a/web_patch.yaml wrong-type'],
    ],
    [
      "Fleet's patch file need not name its object",
      {
        'fleet.yaml': 'targetCustomizations: [{ name: a, yaml: { overlays: [a] } }]',
        'web.yaml': set,
        'overlays/a/web_patch.yaml': 'spec: { revisionHistoryLimit: few }',
      },
      ['overlays/a/web_patch.yaml wrong-type'],
    ],
    [
      'what SOPS has encrypted is unknown, and the rest is checked',
      {
        'web.yaml': `${withMemory.replace('${MEMORY}', 'ENC[AES256_GCM,data:AA==,type:str]')}  pols: []\nsops: { version: 3.9.0 }\n`,
      },
      ['web.yaml unknown-field'],
    ],
  ])('%s', async (_, files, expected) => {
    const found = await new TestRepository(files).findings();
    expect(found.map(({ file, rule }) => `${file} ${rule}`)).toEqual(expected);
  });
});

it('SARIF names a file from the top of the repository', async () => {
  const repository = new TestRepository({ 'pools/a.yaml': pool('Porto') });
  const cwd = join(repository.folder, 'pools');
  const { stdout } = await repository.run(['validate', 'a.yaml', '-o', 'sarif'], { cwd });
  expect(stdout).toMatch(/"uri": ?"pools\/a.yaml"/);
});

it('a resource that has lost its apiVersion and kind is an error, unless it is not ours', async () => {
  const headless = (text: string) => text.replace(/^(apiVersion|kind):.*\n/gm, '');
  const repository = new TestRepository({
    'pools.yaml': `${pool('porto')}---\n${headless(set)}`,
    'service.yaml': 'metadata: { name: web }\nspec: { type: ClusterIP }\n',
  });
  expect(await repository.findings()).toMatchObject([
    { file: 'pools.yaml', message: expect.stringContaining('those of a YurtAppSet.') },
  ]);
});

it('what Git ignores is left out, until it is named or tracked', async () => {
  const repository = new TestRepository({
    '.gitignore': 'out/\n*.local.yaml\n',
    'web.yaml': set,
    'web.local.yaml': withoutImage,
    'out/deep/web.yaml': withoutImage,
    'out/kustomization.yaml': 'resources: [../web.yaml, absent.yaml]',
  });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: repository.folder });
  const faulty = async (...args: string[]) =>
    (await repository.findings(args)).map(({ file }) => file);
  repository.write('.git/HEAD', 'ref: refs/heads/main\n');
  git('init', '-q');
  expect(await faulty('-R')).toEqual([]);
  expect(await faulty('out/deep')).toEqual(['out/deep/web.yaml']);
  expect((await repository.run(['default', '.'])).stderr).toContain('web.local.yaml:');
  git('add', '-f', 'out/deep');
  expect(await faulty('-R')).toEqual(['out/deep/web.yaml']);
});
