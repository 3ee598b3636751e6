import { containers } from '../repository.js';
import { type Case, kustomized, set, withoutImage } from './files.js';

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
