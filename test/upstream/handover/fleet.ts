import { toYaml } from '@yurt-toolkit/core/yaml';

export const poolNames = ['leeds', 'osaka', 'porto'];

export function yamlOf(...objects: object[]): string {
  return objects.map((object) => toYaml(object)).join('---\n');
}

export function resource(type: string, name: string, fields: object) {
  const [apiVersion, kind] = type.split(' ');
  return { apiVersion, kind, metadata: { name }, ...fields };
}

export function pools(version: string) {
  return poolNames.map((name) => ({
    ...resource(`apps.openyurt.io/${version} NodePool`, name, {
      spec: { type: 'Edge', ...(name === 'porto' && { hostNetwork: true }) },
    }),
    metadata: { name, labels: { site: 'shop' } },
  }));
}

export function templateOf(app: string, spec: object = {}) {
  const labels = { app };
  const containers = [{ name: app, image: `${app}:1`, env: [{ name: 'MODE', value: 'edge' }] }];
  const template = { metadata: { labels }, spec: { containers } };
  return { metadata: { labels }, spec: { selector: { matchLabels: labels }, template, ...spec } };
}

export function daemon(app: string) {
  return resource('apps.openyurt.io/v1alpha1 YurtAppDaemon', app, {
    spec: {
      selector: { matchLabels: { app } },
      nodepoolSelector: { matchLabels: { site: 'shop' } },
      workloadTemplate: { deploymentTemplate: templateOf(app, { replicas: 1 }) },
    },
  });
}
