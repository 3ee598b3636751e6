import { containers } from '../repository.js';
import {
  addImage,
  type Case,
  kustomized,
  set,
  withMemory,
  withNull,
  withoutImage,
} from './files.js';

const application = (url: string) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  source: { repoURL: "${url}", path: apps, kustomize: { patches: ${addImage('name: web')} } }
`;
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
