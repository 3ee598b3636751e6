import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { readDocument, splitDocuments } from '@yurt-toolkit/core/yaml';
import { describe, expect, test } from 'vitest';
import { validateJson } from '../cli/manifests.js';
import { findKubectl, lacks } from '../harness/binaries.js';
import { folderWith, projectRoot } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { findKustomize } from '../harness/tools.js';

const podSpec = (
  containers = [{ name: 'web', image: 'web:1', ports: [{ containerPort: 80 }] }],
) => ({
  containers: containers.map((container) => ({
    ...container,
    envFrom: [{ configMapRef: { name: 'settings' } }],
  })),
  volumes: [{ name: 'vault', secret: { secretName: 'keys' } }],
});
const labels = { app: 'web' };
const selector = { matchLabels: labels };
const shops = { matchLabels: { site: 'shop' } };
const template = {
  metadata: { labels },
  spec: { selector, template: { metadata: { labels }, spec: podSpec() } },
};

function object(apiVersion: string, kind: string, name: string, fields: object) {
  return { apiVersion, kind, metadata: { name }, ...fields };
}

const alpha = 'apps.openyurt.io/v1alpha1';
const beta = 'apps.openyurt.io/v1beta1';
const tweaks = [
  { pools: ['porto'], tweaks: { containerImages: [{ name: 'web', targetImage: 'web:2' }] } },
];
const pool = {
  ...object('apps.openyurt.io/v1beta2', 'NodePool', 'porto', { spec: { type: 'Edge' } }),
  metadata: { name: 'porto', labels: shops.matchLabels },
};
const betaSet = (name: string, workloadTemplate: object, workloadTweaks?: object[]) =>
  object(beta, 'YurtAppSet', name, {
    spec: { nodepoolSelector: shops, workload: { workloadTemplate, workloadTweaks } },
  });
const topologySpec = {
  selector,
  workloadTemplate: { deploymentTemplate: template },
  topology: {
    pools: [{ name: 'porto', replicas: 1, patch: { spec: { template: { spec: podSpec() } } } }],
  },
};
const withTemplates = [
  betaSet('plain', { deploymentTemplate: template }, tweaks),
  betaSet('stateful', { statefulSetTemplate: template }),
  object(alpha, 'YurtAppSet', 'old', { spec: topologySpec }),
  object(alpha, 'UnitedDeployment', 'united', { spec: topologySpec }),
  object(alpha, 'YurtAppDaemon', 'daemon', {
    spec: { selector, nodepoolSelector: shops, workloadTemplate: { deploymentTemplate: template } },
  }),
];
const overrider = object(alpha, 'YurtAppOverrider', 'overrider', {
  subject: { apiVersion: alpha, kind: 'YurtAppDaemon', name: 'daemon' },
  entries: [{ pools: ['*'], items: [{ image: { containerName: 'web', imageClaim: 'web:3' } }] }],
});
const staticSet = object(alpha, 'YurtStaticSet', 'static', {
  spec: {
    staticPodManifest: 'static',
    template: { spec: { containers: [{ name: 'web', image: 'web:1' }] } },
  },
});

const generators = {
  configMapGenerator: [{ name: 'settings', literals: ['A=1'] }],
  secretGenerator: [{ name: 'keys', literals: ['B=2'] }],
};
const inline = (patch: object) => ({ patch: JSON.stringify(patch) });
const newImage = { template: { spec: { containers: [{ name: 'web', image: 'web:9' }] } } };

describe.each([
  ['kustomize', findKustomize(), 'build'],
  ['kubectl', findKubectl(), 'kustomize'],
])('the component, in %s', (name, program, verb) => {
  async function build(resources: object[], overlay: object, hasComponent = true) {
    const components = hasComponent ? ['../openyurt'] : [];
    const folder = folderWith({
      'base/all.yaml': resources.map((resource) => JSON.stringify(resource)).join('\n---\n'),
      'base/kustomization.yaml': JSON.stringify({
        resources: ['all.yaml'],
        components,
        ...generators,
      }),
      'overlay/kustomization.yaml': JSON.stringify({ resources: ['../base'], ...overlay }),
    });
    cpSync(join(projectRoot, 'kustomize'), join(folder, 'openyurt'), { recursive: true });
    const { status, stdout, stderr } = await run(program!, [verb, join(folder, 'overlay')]);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    const objects = splitDocuments('', stdout).map(({ text }) =>
      JSON.parse(JSON.stringify(readDocument(text).value)),
    );
    return {
      stdout,
      named: (end: string) => objects.find(({ metadata }) => metadata.name.endsWith(end)),
    };
  }
  const it = test.skipIf(lacks(program, name));

  it('follows names, labels and images into every kind, and adds no fault', async () => {
    const resources = [...withTemplates, staticSet, overrider, pool];
    const { stdout, named } = await build(resources, {
      namespace: 'shops',
      namePrefix: 'eu-',
      labels: [{ pairs: { team: 'till' }, includeSelectors: true }],
      commonAnnotations: { owner: 'till' },
      images: [{ name: 'web', newName: 'mirror/web' }],
      replicas: [{ name: 'plain', count: 4 }],
    });
    expect(stdout).not.toMatch(/: (settings|keys|web:\d)$/m);
    const { deploymentTemplate, ...others } = named('plain').spec.workload.workloadTemplate;
    expect(others).toEqual({});
    expect(deploymentTemplate.spec).toMatchObject({ replicas: 4 });
    expect(deploymentTemplate.spec.selector).toEqual(selector);
    const pods = [
      deploymentTemplate.spec.template,
      named('stateful').spec.workload.workloadTemplate.statefulSetTemplate.spec.template,
      named('static').spec.template,
      ...['old', 'united', 'daemon'].map(
        (end) => named(end).spec.workloadTemplate.deploymentTemplate.spec.template,
      ),
    ];
    for (const { metadata } of pods) {
      expect(metadata).toMatchObject({ labels: { team: 'till' }, annotations: { owner: 'till' } });
    }
    expect(named('plain').spec.nodepoolSelector).toEqual(shops);
    expect(named('daemon').spec.nodepoolSelector).toEqual(shops);
    expect(named('plain').spec.workload.workloadTweaks[0].pools).toEqual(['eu-porto']);
    expect(named('overrider').subject.name).toBe('eu-daemon');
    expect(named('porto').metadata.namespace).toBeUndefined();

    const rulesIn = async (input: string) =>
      (await validateJson(['-'], { input })).diagnostics
        .map(({ rule }: { rule: string }) => rule)
        .sort();
    const written = resources.map((resource) => JSON.stringify(resource)).join('\n');
    expect(await rulesIn(stdout)).toEqual(await rulesIn(written));
  });

  it('merges containers by name, which kustomize alone does not', async () => {
    const patch = betaSet('plain', { deploymentTemplate: { spec: newImage } });
    const containerOf = async (hasComponent: boolean) => {
      const { named } = await build(withTemplates, { patches: [inline(patch)] }, hasComponent);
      return named('plain').spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec
        .containers[0];
    };
    expect(await containerOf(true)).toMatchObject({
      image: 'web:9',
      ports: [{ containerPort: 80 }],
    });
    expect(await containerOf(false)).toEqual({ name: 'web', image: 'web:9' });
  });

  it('leaves the build of Kubernetes’ own kinds as it was', async () => {
    const kinds = (spec: object, ports: object[], webhook: object) => [
      ...['Deployment', 'DaemonSet', 'StatefulSet'].map((kind) =>
        object('apps/v1', kind, 'a', { spec }),
      ),
      object('batch/v1', 'Job', 'a', { spec }),
      object('batch/v1', 'CronJob', 'a', { spec: { jobTemplate: { spec } } }),
      object('batch/v1beta1', 'CronJob', 'b', { spec: { jobTemplate: { spec } } }),
      object('v1', 'Service', 'a', { spec: { ports } }),
      object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'a', {
        webhooks: [{ name: 'a', ...webhook }],
      }),
    ];
    const resources = kinds(template.spec, [{ port: 53, protocol: 'TCP' }], {
      sideEffects: 'None',
    });
    const patches = kinds(newImage, [{ port: 53, protocol: 'UDP' }], { timeoutSeconds: 1 });
    const overlay = { namespace: 'shops', patches: patches.map(inline) };
    const { stdout } = await build(resources, overlay);
    expect(stdout.match(/containerPort/g)).toHaveLength(6);
    expect(stdout).toBe((await build(resources, overlay, false)).stdout);
  });
});
