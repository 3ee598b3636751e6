// Repositories with Kubernetes' own objects beside their sets.
import { type Case, flux, kustomized, set, withMemory } from './deployer-cases/files.js';
import { appSet } from './repository.js';

const object = (kind: string, metadata: string, rest = '', apiVersion = 'v1') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: { ${metadata} }\n${rest}\n`;
const withPod = (field: string) => set.replace(/^( +)containers:/m, `$1${field}\n$&`);
const onHost = withPod('hostPID: true');
const baseline = object(
  'Namespace',
  'name: shop, labels: { pod-security.kubernetes.io/enforce: baseline }',
);
const encrypted = object(
  'Secret',
  'name: db',
  'data:\n  key: ENC[AES256_GCM,data:AA==]\nsops:\n  mac: ENC[AES256_GCM,data:AA==]',
);
const decrypting = 'decryption: { provider: sops }';
const settings = (data: string) => object('ConfigMap', 'name: settings', `data: ${data}`);
const wantsConfigMap = (name: string) =>
  `${set}                  envFrom: [{ configMapRef: { name: ${name} } }]\n---\n${settings('{ a: b }')}`;
const release = object('HelmRelease', 'name: redis', '', 'helm.toolkit.fluxcd.io/v2');

const syncOf = (folder: string, spec = '') =>
  flux(spec).replace('name: apps', `name: ${folder}`).replace('./apps', `./apps/${folder}`);
const inShop = 'targetNamespace: shop';
export const sharingQuota = {
  'apps/quota/quota.yaml': object(
    'ResourceQuota',
    'name: pods, namespace: shop',
    'spec: { hard: { pods: 4 } }',
  ),
  'apps/web/web.yaml': appSet('porto, lyon, turin'),
  'apps/api/api.yaml': appSet('porto, lyon', 'api'),
  'clusters/eu/quota.yaml': syncOf('quota'),
  'clusters/eu/web.yaml': syncOf('web', inShop),
};
export const apiSync = syncOf('api', inShop);

/** The quota of the base would hold the set, and only the patch lowers it. */
export const patchedQuota = {
  ...sharingQuota,
  'apps/quota/kustomization.yaml': `resources: [quota.yaml]
patches: [{ target: { name: pods }, patch: '[{"op": "replace", "path": "/spec/hard/pods", "value": 2}]' }]`,
};
const clusterWith = (name: string, memory: string) => ({
  [`clusters/${name}/apps.yaml`]: flux(
    'postBuild: { substituteFrom: [{ kind: ConfigMap, name: settings }] }',
  ),
  [`clusters/${name}/settings.yaml`]: settings(`{ MEMORY: ${memory} }`),
});

/** Applications in one folder, each for the folder of its name and with this cluster. */
const applications = (clusters: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(clusters).map(([name, cluster]) => [
      `argocd/${name}.yaml`,
      object(
        'Application',
        `name: ${name}`,
        `spec:\n  destination: { name: ${cluster}, namespace: shop }\n  source: { repoURL: "https://example.com/shops/fleet", path: apps/${name} }`,
        'argoproj.io/v1alpha1',
      ),
    ]),
  );
const ofApps = Object.fromEntries(
  Object.entries(sharingQuota).filter(([file]) => file.startsWith('apps/')),
);

export const ofNamespaces: Case[] = [
  [
    "a quota is summed over Argo CD's Applications for one cluster",
    { ...ofApps, ...applications({ quota: 'eu', web: 'eu', api: 'eu' }) },
    ['apps/web/web.yaml quota-exceeded'],
  ],
  [
    'an Application lends nothing to those of another cluster',
    { ...ofApps, ...applications({ quota: 'eu', web: 'us', api: 'in-cluster' }) },
    [],
  ],
  [
    'a quota counts as its own overlay patches it',
    patchedQuota,
    ['apps/web/web.yaml quota-exceeded'],
  ],
  [
    "each cluster's own ConfigMap fills in its variables",
    { 'apps/web.yaml': withMemory, ...clusterWith('eu', '1Gi'), ...clusterWith('us', '1GB') },
    ['apps/web.yaml invalid-quantity'],
  ],
  ...Object.entries({ key: ['apps/web.yaml invalid-quantity'], MEMORY: [] }).map(
    ([key, expected]): Case => [
      `a later Secret hides only its own variables: ${key}`,
      {
        'sync.yaml': flux(
          'postBuild: { substituteFrom: [{ kind: ConfigMap, name: settings }, { kind: Secret, name: db }] }',
        ),
        'settings.yaml': settings('{ MEMORY: 1GB }'),
        'db.yaml': encrypted.replace('key:', `${key}:`),
        'apps/web.yaml': withMemory,
      },
      expected,
    ],
  ),
  [
    'a ConfigMap that its cluster patches stays unknown',
    {
      'apps/web.yaml': withMemory,
      ...clusterWith('base', '1GB'),
      'clusters/base/kustomization.yaml': 'resources: [apps.yaml, settings.yaml]',
      'clusters/eu/kustomization.yaml': 'resources: [../base]\npatches: [{ path: more.yaml }]',
      'clusters/eu/more.yaml': settings('{ MEMORY: 1Gi }'),
    },
    [],
  ],
  [
    'a quota is summed over the Flux Kustomizations of one cluster',
    { ...sharingQuota, 'clusters/eu/api.yaml': apiSync },
    ['apps/web/web.yaml quota-exceeded'],
  ],
  [
    'a quota is summed over all that one Flux Kustomization leads to',
    {
      ...sharingQuota,
      'clusters/eu/more/api.yaml': apiSync,
      'root.yaml': flux().replace('./apps', './clusters/eu'),
    },
    ['apps/web/web.yaml quota-exceeded'],
  ],
  ...Object.entries({
    'clusters/us/api.yaml': apiSync,
    'clusters/eu/api.yaml': `${apiSync}  kubeConfig: { secretRef: { name: us } }\n`,
  }).map(([file, text]): Case => [
    `a set of another cluster takes none of a quota: ${file}`,
    { ...sharingQuota, [file]: text },
    ['apps/web/web.yaml quota-blocks-surge'],
  ]),
  [
    "a set without a namespace goes to Argo CD's destination",
    {
      ...kustomized(`${onHost}---\n${baseline}`),
      'argo.yaml': object(
        'Application',
        'name: web',
        'spec:\n  destination: { namespace: shop }\n  source: { repoURL: "https://example.com/shops/fleet", path: apps }',
        'argoproj.io/v1alpha1',
      ),
    },
    ['apps/web.yaml pod-security-violation'],
  ],
  [
    "a set without a namespace goes to Fleet's default",
    { 'fleet.yaml': 'defaultNamespace: shop', 'web.yaml': onHost, 'shop.yaml': baseline },
    ['web.yaml pod-security-violation'],
  ],
  [
    'unknown replicas hide no fault of the pods',
    {
      'sync.yaml': flux(`${inShop}\n  postBuild: { substituteFrom: [{ kind: Secret, name: a }] }`),
      'apps/web.yaml': onHost.replace(/^( +)selector:/m, '$1replicas: ${REPLICAS}\n$&'),
      'apps/shop.yaml': baseline,
    },
    ['apps/web.yaml pod-security-violation'],
  ],
  [
    'an encrypted Secret is checked, and changes nothing for the rest of its build',
    {
      'sync.yaml': flux(decrypting),
      'apps/db.yaml': `typ: Opaque\n${encrypted}`,
      'apps/settings.yaml': settings('{ port: 80 }'),
      'apps/web.yaml': withMemory,
    },
    [
      'apps/db.yaml unknown-field',
      'apps/settings.yaml unquoted-string',
      'apps/web.yaml invalid-quantity',
    ],
  ],
  [
    'Flux refuses a Secret that it does not decrypt',
    {
      ...kustomized(set),
      'sync.yaml': flux(),
      'apps/kustomization.yaml': 'resources: [web.yaml, db.yaml]',
      'apps/db.yaml': encrypted,
    },
    ['apps/db.yaml build-fails'],
  ],
  [
    'Flux empties a variable beside a set too',
    {
      'sync.yaml': flux('postBuild: { substitute: { SITE: porto } }'),
      'apps/settings.yaml': settings('{ a: "${SITE}", b: "$${HOME}", c: "${STIE}" }'),
      'apps/web.yaml': set,
    },
    ['apps/settings.yaml unset-variable'],
  ],
  [
    'a chart may make a ConfigMap',
    { 'web.yaml': wantsConfigMap('redis-scripts'), 'redis.yaml': release },
    [],
  ],
  [
    'a chart does not excuse a misspelt name',
    { 'web.yaml': wantsConfigMap('setings'), 'redis.yaml': release },
    ['web.yaml missing-reference'],
  ],
  [
    "a part of another's object, and the Vault Plugin's placeholders, are sound",
    {
      'fleet.yaml': 'defaultNamespace: shop',
      'web.yaml': set,
      'dns.yaml': object(
        'Deployment',
        'name: dns, annotations: { kustomize.toolkit.fluxcd.io/ssa: merge }',
        'spec: { replicas: 3 }',
        'apps/v1',
      ),
      'a.yaml': object(
        'Secret',
        'name: a, annotations: { avp.kubernetes.io/path: a }',
        'data: { a: <key> }',
      ),
      'b.yaml': object('Secret', 'name: b', 'data: { a: "<path:shop/db#key>" }'),
    },
    [],
  ],
  [
    'a patch still aims at the Deployment that a set has replaced',
    kustomized(
      set,
      `patches: [{ target: { kind: Deployment, name: web }, patch: '[{"op": "remove", "path": "/spec"}]' }]`,
    ),
    ['apps/kustomization.yaml patch-matches-nothing'],
  ],
];
