import type { Runtime } from '@yurt-toolkit/schemas';
import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { reportOn } from '../../testing/index.js';
import { diffResources } from '../../diff/index.js';
import { toYaml } from '../../yaml/index.js';
import { render } from '../render.js';
import { renderInPools } from '../render-in-pools.js';
import { createScope } from '../shared/create-scope.js';
import { readCatalogue } from './edgex/catalogue.js';
import { imageIn } from './edgex/objects.js';

function admin(spec = {}, name = 'edge', version = 'v1beta1') {
  const pools = version === 'v1beta1' ? { nodepools: ['north', 'south'] } : { poolName: name };
  const apiVersion = `iot.openyurt.io/${version}`;
  return { apiVersion, kind: 'PlatformAdmin', metadata: { name }, spec: { ...pools, ...spec } };
}

function scopeOf(admins, edgex = {}, openyurt: Runtime = 'embedded') {
  const target = { openyurt, kubernetes: 34 };
  return createScope(
    admins.map((resource) => ({ resource, target })),
    { edgex },
  );
}

function rendered(admins, edgex = {}, openyurt: Runtime = 'embedded', how = render) {
  const scope = scopeOf(admins, edgex, openyurt);
  const rendering = how(admins[0], scope, scope.all('PlatformAdmin')[0].target);
  const objects = rendering.objects.map(({ object }) => object);
  const byName = Object.fromEntries(objects.map((each) => [each.metadata.name, each]));
  return { ...rendering, objects, byName, framework: byName['platformadmin-framework'] };
}

const containerOf = (set) =>
  set.spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec.containers[0];
const withText = (framework, text: string) => ({ ...framework, data: { framework: text } });
const usual = () => rendered([admin()]).framework;

/** Plain napa with other tags, under another name. */
function catalogueWith(versionName: string) {
  const parts = load(usual().data.framework.replaceAll(':3.1.1', ':4.0.0'));
  const requiredComponents = parts.components.map(({ name }) => name);
  const files = {
    'manifest.yaml': toYaml({ versions: [{ name: versionName, requiredComponents }] }),
    'config-nosecty.json': JSON.stringify({ versions: [{ versionName, ...parts }] }),
  };
  return readCatalogue('folder', (file) => files[file]);
}

describe('a PlatformAdmin', () => {
  it.each(['v1beta1', 'v1alpha2'])('in %s renders sets that validate in silence', (version) => {
    const components = ['edgex-ui-go', 'edgex-kuiper'].map((name) => ({ name }));
    const { objects } = rendered([admin({ components }, 'a-name-of-25-characters-x', version)]);
    expect(objects.filter(({ kind }) => kind === 'YurtAppSet')).toHaveLength(7);
    const text = objects.map((object) => toYaml(object)).join('---\n');
    const { diagnostics } = reportOn(text, { openyurt: 'embedded' });
    expect(diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });

  it('gives each pool a workload for each component, whose revision fits a label', () => {
    const { objects } = rendered(
      [admin({}, 'a-name-of-25-characters-x')],
      {},
      'embedded',
      renderInPools,
    );
    const workloads = objects.filter(({ kind }) => kind === 'Deployment');
    expect(workloads).toHaveLength(10);
    const labels = workloads.flatMap(({ metadata }) => Object.values(metadata.labels));
    expect(Math.max(...labels.map((label) => label.length))).toBe(63);
  });

  it('shares v1alpha1 sets only with those that want the same pods', () => {
    const admins = ['a', 'b'].map((name) => admin({}, name, 'v1alpha2'));
    const mirrored = admin({ imageRegistry: 'mirror.example' }, 'c', 'v1alpha2');
    const { topology } = rendered([...admins, mirrored]).byName['edgex-redis'].spec;
    expect(topology.pools.map(({ name }) => name)).toEqual(['a', 'b']);
    expect(rendered([mirrored, ...admins]).byName).toHaveProperty('c-edgex-redis');
  });

  it.each([
    ['m.example', 'redis:7', 'm.example/redis:7'],
    ['m.example:5000/edge/', 'openyurt/redis', 'm.example:5000/edge/openyurt/redis'],
    ['m.example/openyurt', 'openyurt/redis', 'm.example/openyurt/redis'],
    ['m.example', 'own.example/redis', 'own.example/redis'],
  ])('with the registry %s pulls %s as %s', (registry, image, expected) => {
    expect(imageIn(registry, image)).toBe(expected);
  });

  it.each([
    [{ imageRegistry: 'https://m.example' }, 'warning malformed-image'],
    [{ security: true }, 'info edgex-catalogue-needed'],
  ])('with %j is reported as %s', (spec, expected) => {
    const { diagnostics } = reportOn(toYaml(admin(spec)), { openyurt: 'embedded' });
    expect(diagnostics.map(({ severity, rule }) => `${severity} ${rule}`)).toContain(expected);
  });

  it("is refused if its name leaves no room for its components' names", () => {
    const named = { ...admin({}), metadata: { name: 'x'.repeat(50) } };
    const { diagnostics } = reportOn(toYaml(named), { openyurt: 'embedded' });
    expect(diagnostics).toMatchObject([{ severity: 'error', rule: 'component-name-too-long' }]);
  });

  it('has the faults of the release that is the target', () => {
    const resource = admin({ imageRegistry: 'm.example', components: [{ name: 'yurt-iot-dock' }] });
    const dockOn = (target) =>
      containerOf(rendered([resource], {}, target).byName['edge-yurt-iot-dock']);
    expect(dockOn('1.7').image).toBe('openyurt/yurt-iot-dock:v1.4.0');
    expect(dockOn('embedded').image).toBe('m.example/openyurt/yurt-iot-dock:v1.7.0');
  });

  it.each([{ version: 'levski' }, { security: true }])('with %j needs a catalogue', (spec) => {
    const { objects, problems } = rendered([admin(spec)], { frameworks: [usual()] });
    expect(objects).toEqual([]);
    expect(problems[0].message).toContain('--edgex-catalogue FOLDER');
  });
});

describe('a framework', () => {
  it('keeps its comments when a component is added, and is as before once that is removed', () => {
    const text = `# Top\n${usual().data.framework.replace('  name: edgex-redis\n  service', '  name: edgex-redis # Ours\n  service')}`;
    const larger = admin({ components: [{ name: 'edgex-ui-go' }] });
    const { framework } = rendered([larger], { frameworks: [withText(usual(), text)] });
    expect(framework.data.framework).toMatch(/^# Top[^]*# Ours[^]*edgex-ui-go/);
    expect(rendered([admin()], { frameworks: [framework] }).framework.data.framework).toBe(text);
  });

  it('carries edits over to another version', () => {
    const text = usual().data.framework.replace('tcp://edgex-mqtt-broker:1883', 'tcp://ours:1883');
    const edgex = { frameworks: [withText(usual(), text)], catalogue: catalogueWith('odesa') };
    const { byName, framework } = rendered([admin({ version: 'odesa' })], edgex);
    expect(containerOf(byName['edge-edgex-core-command'])).toMatchObject({
      image: 'openyurt/core-command:4.0.0',
      env: expect.arrayContaining([{ name: 'EXTERNALMQTT_URL', value: 'tcp://ours:1883' }]),
    });
    expect(framework.metadata.annotations).toEqual({ 'yurt-toolkit/edgex-edition': 'odesa' });
  });

  it.each([
    ['components: [', 'Line 1'],
    ['- a', 'Write a map'],
    ['component: []', 'Only "components" and "configMaps"'],
    ['components: [{name: a}, {name: a}]', 'listed twice'],
    ['components: [{name: A}]', 'components[0].name'],
    ['components: [{name: a, deployment: {replicas: two}}]', 'components[0].deployment.replicas'],
    ['configMaps: [{metadata: {name: a}, data: {PORT: 1}}]', 'quotes'],
    ['components: []\n---\nconfigMaps: []', 'two documents'],
  ])('is broken as %j', (text, cause) => {
    const { objects, problems } = rendered([admin()], { frameworks: [withText(usual(), text)] });
    expect(objects).toEqual([]);
    expect(problems[0].message).toContain(cause);
  });

  it('is filled in again when it is emptied', () => {
    const { framework } = rendered([admin()], { frameworks: [withText(usual(), '')] });
    expect(framework).toEqual(usual());
  });

  it('in the input makes its own components known to validation', () => {
    const resource = toYaml(admin({ components: [{ name: 'broker' }] }));
    const framework = toYaml(withText(usual(), 'components: [{name: broker}]'));
    const rules = (text) =>
      reportOn(text, { openyurt: 'embedded' }).diagnostics.map(({ rule }) => rule);
    expect(rules(resource)).toEqual(['unknown-edgex-component']);
    expect(rules(`${resource}---\n${framework}`)).toEqual([]);
  });
});

describe('the difference between two PlatformAdmins', () => {
  const changes = (before, after, target?: Runtime) => {
    const diffs = diffResources(scopeOf([before], {}, target), scopeOf([after], {}, target));
    return [...new Set(diffs.flatMap(({ pools }) => pools.map((p) => `${p.pool} ${p.change}`)))];
  };

  it('names the pools that restart, come and go', () => {
    const moved = admin({ nodepools: ['north', 'west'], imageRegistry: 'm.example' });
    expect(changes(admin(), moved)).toEqual(['north restart', 'west create', 'south delete']);
    expect(changes(admin(), moved, '1.7')).toContain('south none');
  });

  it('has only the pools where there is no catalogue', () => {
    const [before, after] = [{}, { nodepools: ['north'] }].map((spec) =>
      admin({ version: 'levski', ...spec }),
    );
    expect(changes(before, after)).toEqual(['north none', 'south delete']);
  });
});

describe('a catalogue', () => {
  const manifest = 'versions: [{name: a, requiredComponents: [b]}]';
  it.each([
    [{}, 'folder is not an EdgeX catalogue'],
    [{ 'manifest.yaml': manifest }, 'config-nosecty.json, config.json or both'],
    [{ 'manifest.yaml': 'versions: 3' }, 'manifest.yaml of the EdgeX catalogue folder: versions'],
    [{ 'manifest.yaml': manifest, 'config.json': '{' }, 'not JSON'],
    [
      { 'manifest.yaml': manifest, 'config.json': '{"versions":[{"versionName":"a"}]}' },
      'lacks "b"',
    ],
  ])('is refused as %j', (files, cause) => {
    expect(() => readCatalogue('folder', (file) => files[file])).toThrow(cause);
  });
});
