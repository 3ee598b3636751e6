import {
  addImage,
  type Case,
  flux,
  kustomized,
  set,
  withMemory,
  withNull,
  withoutImage,
} from './files.js';

const elsewhere = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: { name: other }
spec: { url: "https://example.com/shops/other" }
`;

const source = (name: string, repository: string, more = '') =>
  elsewhere.replace('other', name).replace('shops/other" ', `${repository}"${more} `);
const bootstrap = (path: string, more = '') =>
  `${flux().replace('name: apps', 'name: flux-system').replace('./apps', path)}---\n${source('flux-system', 'shops/fleet', more)}`;

export const ofFlux: Case[] = [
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
      'sizes.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sizes}\ndata: {MEMORY: 1GB}',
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
    "the bootstrap folder is Flux's too",
    {
      'north/flux-system/kustomization.yaml': 'resources: [gotk-sync.yaml]',
      'north/flux-system/gotk-sync.yaml': bootstrap('./north'),
      'north/web.yaml': withNull,
    },
    ['north/web.yaml null-field'],
  ],
  [
    'the top of an unknown source is not this repository',
    {
      'sync.yaml': flux('', 'unknown').replace('./apps', './'),
      'web.yaml': withNull,
    },
    [],
  ],
  [
    'an object gets the patches and variables of the one that deploys it',
    {
      ...kustomized(withMemory),
      'root.yaml': flux(`postBuild: { substitute: { WHAT: apps, SIZE: 1GB } }
  patches: [{ target: { kind: Kustomization }, patch: '[{"op": "add", "path": "/spec/postBuild", "value": {"substitute": {"MEMORY": "\${SIZE}"}}}]' }]`).replace(
        './apps',
        './north',
      ),
      'north/sync.yaml': flux().replace('./apps', './${WHAT}'),
    },
    ['apps/web.yaml invalid-quantity'],
  ],
  [
    'each of its fields is shown where it was set',
    {
      ...kustomized(set),
      'root.yaml': flux(
        `patches: [{ target: { kind: Kustomization }, patch: '[{"op": "add", "path": "/spec/nameSuffix", "value": "-A"}]' }]`,
      ).replace('./apps', './north'),
      'north/sync.yaml': flux('targetNamespace: Shops'),
    },
    ['north/sync.yaml invalid-name', 'root.yaml invalid-name'],
  ],
  [
    'defaults are filled in if Flux is told to always substitute',
    {
      ...kustomized(withMemory.replace('MEMORY', 'MEMORY:=1Gi')),
      'sync.yaml': flux('postBuild: { substituteStrategy: Always }'),
    },
    [],
  ],
  [
    "Flux's image keeps the tag of the folder's own entry",
    {
      ...kustomized(set, 'images: [{ name: nginx, newTag: "1+1" }]'),
      'sync.yaml': flux('images: [{ name: nginx, newName: mirror/nginx }]'),
    },
    ['sync.yaml malformed-image'],
  ],
  [
    'a path that does not exist deploys nothing',
    {
      ...kustomized(set),
      'sync.yaml': flux().replace('./apps', './aps'),
    },
    ['sync.yaml build-fails'],
  ],
  [
    "another owner's repository of the same name is not this one",
    {
      ...kustomized(set),
      'north/sync.yaml': `${bootstrap('./north')}---\n${flux('components: [absent]', 'other')}---\n${source('other', 'docks/fleet')}`,
    },
    [],
  ],
  [
    "patterns of one's own replace Flux's default exclusions",
    {
      'sync.yaml': flux(),
      '.sourceignore': '*.md\n',
      'apps/web.yaml': set,
      'apps/.sops.yaml': 'creation_rules: []\n',
    },
    ['sync.yaml build-fails'],
  ],
  [
    'a file that a kustomization names must be in the source',
    {
      ...kustomized(set),
      'sync.yaml': flux(),
      '.sourceignore': 'web.yaml\n',
    },
    ['apps/kustomization.yaml build-fails'],
  ],
  [
    'a pattern takes a folder back from one that is left out',
    {
      'apps/eu/web.yaml': withNull,
      'apps/us/web.yaml': set,
      'north/sync.yaml': `${bootstrap('./north', String.raw`, ignore: "/*\n!/north\n!/apps/eu"`)}---\n${flux()}`,
    },
    ['apps/eu/web.yaml null-field'],
  ],
  [
    'Flux renders no chart for kustomize',
    {
      ...kustomized(set, 'helmCharts: [{ name: a, repo: "http://127.0.0.1:1" }]'),
      'sync.yaml': flux(),
    },
    ['apps/kustomization.yaml not-built', 'apps/kustomization.yaml build-fails'],
  ],
];
