// Small repositories of each deployer, with the findings that each must get, as `file rule`.
import { appSet, containers } from './repository.js';

export type Case = [name: string, files: Record<string, string>, expected: string[]];

export const set = appSet('porto');
export const withoutImage = set.replace(/ +image.*\n/, '');
export const withMemory = `${set}                  resources: { limits: { memory: "\${MEMORY}" } }\n`;
const addImage = (target: string) =>
  `[{target: {${target}}, patch: '[{"op": "add", "path": "${containers}/0/image", "value": "nginx:1.27"}]'}]`;
export const flux = (
  spec = '',
  source = 'flux-system',
) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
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
export const kustomized = (text: string, more = '') => ({
  '.git/config': '[remote "origin"]\n\turl = git@example.com:shops/fleet.git\n',
  'apps/kustomization.yaml': `resources: [web.yaml]\n${more}`,
  'apps/web.yaml': text,
});
const elsewhere = `apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: { name: other }
spec: { url: "https://example.com/shops/other" }
`;

const source = (name: string, repository: string, more = '') =>
  elsewhere.replace('other', name).replace('shops/other" ', `${repository}"${more} `);
const bootstrap = (path: string, more = '') =>
  `${flux().replace('name: apps', 'name: flux-system').replace('./apps', path)}---\n${source('flux-system', 'shops/fleet', more)}`;
const withNull = `${set}    workloadTweaks:\n`;
const argo = (fields: string, more = '') => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  source: { repoURL: "https://example.com/shops/fleet", ${fields} }
  ${more}
`;
/** Its patch gives the set an image, so the set is sound only if each parameter is followed. */
const applicationSet = (generator: string, path: string, image = 'nginx:1.27') => ({
  ...kustomized(withoutImage),
  'set.yaml': `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web }
spec:
  generators: [{ ${generator} }]
  template:
    spec:
      source:
        repoURL: https://example.com/shops/fleet
        path: '${path}'
        kustomize:
          patches:
            - target: { name: web }
              patch: |
                - op: add
                  path: ${containers}/0/image
                  value: ${image}
`,
});
const git = (fields: string) => `git: { repoURL: "https://example.com/shops/fleet", ${fields} }`;
const list = (...elements: string[]) =>
  `list: { elements: [${elements.map((one) => `{ ${one} }`).join()}] }`;
const badImage = ['set.yaml malformed-image'];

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

export const ofArgoCd: Case[] = [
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
    "a fork has its origin's Applications",
    { ...kustomized(withoutImage), 'argo.yaml': application('https://example.com/origin/fleet') },
    [],
  ],
  [
    'an Application whose path does not exist deploys nothing',
    { ...kustomized(set), 'argo.yaml': argo('path: aps') },
    ['argo.yaml build-fails'],
  ],
  [
    'a file of overrides counts',
    {
      ...kustomized(set),
      'argo.yaml': argo('path: apps, kustomize: { images: ["nginx:1.28"] }'),
      'apps/.argocd-source-web.yaml': 'kustomize: { images: ["nginx:1+1"] }',
    },
    ['apps/.argocd-source-web.yaml malformed-image'],
  ],
  [
    "Argo CD's own variables are unknown",
    {
      ...kustomized(set),
      'argo.yaml': argo('path: apps, kustomize: { images: ["nginx:$ARGOCD_APP_REVISION"] }'),
    },
    [],
  ],
  [
    'Argo CD fills in no variable',
    { 'apps/web.yaml': set.replace('1.27', '${TAG}'), 'argo.yaml': argo('path: apps') },
    ['apps/web.yaml malformed-image'],
  ],
  [
    'unless a plugin does, and they are declared',
    {
      ...kustomized(withMemory),
      'argo.yaml': argo('path: apps'),
      '.yurt.yaml': 'variables: [MEMORY]',
    },
    [],
  ],
  [
    "a resource in an Application's own file is checked",
    { 'apps/web.yaml': set, 'argo.yaml': `${argo('path: apps')}---\n${withoutImage}` },
    ['argo.yaml missing-field'],
  ],
  [
    'plain files may be applied server-side',
    {
      'apps/web.yaml': withNull,
      'argo.yaml': argo('path: apps', 'syncPolicy: { syncOptions: [ServerSideApply=true] }'),
    },
    ['apps/web.yaml null-field'],
  ],
  [
    'the folders below a path deploy together, but for those that are excluded',
    {
      'apps/a/web.yaml': set,
      'apps/b/web.yaml': set,
      'apps/c/web.yaml': set,
      'argo.yaml': argo('path: apps, directory: { recurse: true, exclude: "{b/*,*.json}" }'),
    },
    ['apps/c/web.yaml duplicate-resource'],
  ],
  [
    'a list generator',
    applicationSet(
      list('dir: apps, tag: "1"', 'dir: apps, tag: "1+1"'),
      '{{dir}}',
      'nginx:{{tag}}',
    ),
    badImage,
  ],
  [
    'a Git directory generator',
    applicationSet(git('directories: [{ path: "ap*" }]'), '{{ index .path.segments 0 }}'),
    [],
  ],
  [
    'a Git file generator',
    {
      ...applicationSet(
        git('files: [{ path: "sites/*.json" }]'),
        '{{ .app.dir }}',
        'nginx:{{ .app.tag }}',
      ),
      'sites/eu/porto.json': '{ "app": { "dir": "apps", "tag": "1+1" } }',
    },
    badImage,
  ],
  [
    'a matrix, whose second generator uses the first',
    applicationSet(
      `matrix: { generators: [{ ${list('dir: apps, tag: "1+1"')} }, { ${git('directories: [{ path: "{{dir}}" }]')} }] }`,
      '{{path}}',
      'nginx:{{tag}}',
    ),
    badImage,
  ],
  [
    'a merge',
    applicationSet(
      `merge: { mergeKeys: [dir], generators: [{ ${list('dir: apps, tag: "1+1"')} }, { ${list('dir: apps, tag: "1"')} }] }`,
      '{{dir}}',
      'nginx:{{tag}}',
    ),
    [],
  ],
  [
    'a selector',
    applicationSet(
      `${list('tag: "1"', 'tag: "1+1"')}, selector: { matchLabels: { tag: "1" } }`,
      'apps',
      'nginx:{{tag}}',
    ),
    [],
  ],
  [
    "a cluster's name may be any folder, and any value",
    applicationSet('clusters: {}', 'ap{{name}}', '{{ .metadata.labels.image }}'),
    [],
  ],
  [
    'a patch whose target is not known is not judged',
    {
      ...kustomized(withoutImage),
      'set.yaml': applicationSet('clusters: {}', 'apps')['set.yaml'].replace(
        'target: { name: web }',
        'target: { name: "{{name}}" }',
      ),
    },
    ['set.yaml not-built'],
  ],
];

export const ofFleet: Case[] = [
  [
    "Fleet's patch file changes the file of its name",
    {
      'fleet.yaml': 'targetCustomizations: [{ name: a, yaml: { overlays: [a] } }]',
      'web.yaml': set,
      'overlays/a/web_patch.yaml': set.replace(/spec:[^]*/, 'spec: { revisionHistoryLimit: few }'),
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
    "the bundle's overlays come before a target's",
    {
      'fleet.yaml':
        'yaml: { overlays: [all] }\ntargetCustomizations: [{ name: a, yaml: { overlays: [a] } }]',
      'web.yaml': withoutImage,
      'overlays/all/web_patch.yaml': `[{ op: add, path: ${containers}/0/image, value: "nginx:1+1" }]`,
      'overlays/a/web_patch.yaml': `[{ op: replace, path: ${containers}/0/image, value: "nginx:1" }]`,
    },
    [],
  ],
  [
    'a target without overlays gets the files as they are',
    {
      'fleet.yaml': 'targetCustomizations: [{ name: a, yaml: { overlays: [a] } }, { name: b }]',
      'web.yaml': withoutImage,
      'overlays/a/web.yaml': set,
    },
    ['web.yaml missing-field'],
  ],
  [
    'a patch needs the file of its name, and an overlay its folder',
    {
      'fleet.yaml': 'targetCustomizations: [{ name: a, yaml: { overlays: [a, b] } }]',
      'web.yaml': set,
      'overlays/a/wbe_patch.yaml': set.replace(/spec:[^]*/, 'spec: { pools: [lyon] }'),
    },
    ['fleet.yaml build-fails', 'fleet.yaml patch-matches-nothing'],
  ],
  [
    'ignored files and inner bundles are not part of a bundle',
    {
      'fleet.yaml': 'defaultNamespace: shops',
      '.fleetignore': 'old/*\n',
      'a/web.yaml': set,
      'b/web.yaml': set,
      'old/web.yaml': set,
      'inner/fleet.yaml': '{}',
      'inner/web.yaml': set,
    },
    ['b/web.yaml duplicate-resource'],
  ],
  [
    'a kustomization cannot leave its bundle',
    {
      ...kustomized(set),
      'bundle/fleet.yaml': 'kustomize: { dir: eu }',
      'bundle/eu/kustomization.yaml': 'resources: [../../apps]',
    },
    ['bundle/eu/kustomization.yaml build-fails'],
  ],
  [
    "a kustomization of a chart's output is not built",
    {
      'fleet.yaml': 'helm: { chart: chart }',
      'kustomization.yaml': 'patches: [{ path: web.yaml }]',
      'web.yaml': withoutImage,
    },
    ['kustomization.yaml not-built'],
  ],
];

export const ofOtherTools: Case[] = [
  [
    'what SOPS has encrypted is unknown, and the rest is checked',
    {
      'web.yaml': `${withMemory.replace('${MEMORY}', 'ENC[AES256_GCM,data:AA==,type:str]')}  pols: []\nsops: { version: 3.9.0 }\n`,
    },
    ['web.yaml unknown-field'],
  ],

  [
    "ytt's expressions are unknown",
    { 'web.yaml': set.replace('nginx:1.27', '#@ data.values.image') },
    [],
  ],
];
