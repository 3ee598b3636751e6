// What the small repositories of each deployer are made of. A case has the findings that its
// repository must get, as `file rule`.
import { appSet, containers } from '../repository.js';

export type Case = [name: string, files: Record<string, string>, expected: string[]];

export const set = appSet('porto');
export const withoutImage = set.replace(/ +image.*\n/, '');
export const withMemory = `${set}                  resources: { limits: { memory: "\${MEMORY}" } }\n`;
export const addImage = (target: string) =>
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
export const kustomized = (text: string, more = '') => ({
  '.git/config': '[remote "origin"]\n\turl = git@example.com:shops/fleet.git\n',
  'apps/kustomization.yaml': `resources: [web.yaml]\n${more}`,
  'apps/web.yaml': text,
});
export const withNull = `${set}    workloadTweaks:\n`;
