/* eslint-disable @typescript-eslint/no-explicit-any -- tests reach into any object */
import { dump, load } from 'js-yaml';
import { expect } from 'vitest';
import { beta } from './resources.js';
import { deployments, type TestNamespace } from './namespace.js';

export const generateLabel = 'iot.openyurt.io/generate';
export const services = { apiVersion: 'v1', kind: 'Service' };
export const configMaps = { apiVersion: 'v1', kind: 'ConfigMap' };
export const sets = { apiVersion: beta, kind: 'YurtAppSet' };
export const framework = { ...configMaps, metadata: { name: 'platformadmin-framework' } };

export const required = [
  'edgex-core-command',
  'edgex-core-common-config-bootstrapper',
  'edgex-core-consul',
  'edgex-core-metadata',
  'edgex-redis',
];

export function platformAdmin(name: string, spec: object, version = 'v1beta1') {
  const apiVersion = `iot.openyurt.io/${version}`;
  return { apiVersion, kind: 'PlatformAdmin', metadata: { name }, spec };
}

export function named<T extends object>(kind: T, name: string) {
  return { ...kind, metadata: { name } };
}

export async function namesOf(ns: TestNamespace, kind: typeof sets): Promise<string[]> {
  return (await ns.list(kind)).map(({ metadata }) => metadata.name).sort();
}

/** Plays the kubelets until the PlatformAdmin reports ready on its present spec. */
export async function untilReady(ns: TestNamespace, admin: any): Promise<any> {
  let now: any;
  const standing = async () => {
    await ns.readyPods();
    now = await ns.get(admin);
    const observed = now.metadata.annotations?.['yurt-toolkit/observed-generation'];
    return { ...now.status, isCurrent: observed === String(now.metadata.generation) };
  };
  await expect.poll(standing, { interval: 300 }).toMatchObject({ ready: true, isCurrent: true });
  return now;
}

/** The image of a component in each pool. */
export async function imagesOf(
  ns: TestNamespace,
  component: string,
): Promise<Record<string, string>> {
  const own = (await ns.list(deployments)).filter(
    ({ metadata }) => metadata.labels.app === component,
  );
  return Object.fromEntries(
    own.map(({ metadata, spec }) => [
      metadata.labels['apps.openyurt.io/pool-name'],
      spec.template.spec.containers[0].image,
    ]),
  );
}

export async function readFramework(ns: TestNamespace): Promise<any> {
  return load((await ns.get(framework)).data.framework);
}

export async function editFramework(ns: TestNamespace, edit: (content: any) => void, comment = '') {
  const content = await readFramework(ns);
  edit(content);
  await ns.patch(framework, { data: { framework: comment + dump(content) } });
}

/** A component as a framework or a catalogue describes it. */
export function component(name: string, image: string, port = 1883) {
  const labels = { app: name };
  const containers = [{ name, image, envFrom: [{ configMapRef: { name: 'common-variables' } }] }];
  const template = { metadata: { labels }, spec: { containers } };
  return {
    name,
    deployment: { selector: { matchLabels: labels }, template },
    service: { selector: labels, ports: [{ name: `tcp-${port}`, port }] },
  };
}

/** A catalogue in OpenYurt's format, with a version that no release has. */
export function catalogueFiles(): Record<string, string> {
  const edition = (tag: string, data: object) => {
    const components = [component('edgex-redis', `valkey:${tag}`, 6380)];
    const configMaps = [{ metadata: { name: 'common-variables' }, data }];
    return JSON.stringify({ versions: [{ versionName: 'odesa', components, configMaps }] });
  };
  return {
    'manifest.yaml': dump({ versions: [{ name: 'odesa', requiredComponents: ['edgex-redis'] }] }),
    'config-nosecty.json': edition('8', { MODE: 'plain' }),
    'config.json': edition('8-tls', { MODE: 'secure' }),
  };
}
