import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkObject } from '../engine/index.js';
import { createScope, render } from '../kinds/index.js';
import { defaultSettings } from '../model/index.js';
import { readDocument, splitDocuments, toYaml } from '../yaml/index.js';
import { setFromImage, setFromWorkloads } from './index.js';

const settingsFor = (openyurt = 'auto') => ({ ...defaultSettings, openyurt });

function convert(files, request = {}) {
  const places = Object.entries(files).flatMap(([file, text]) =>
    splitDocuments(file, text).map((document) => ({ document, path: [] })),
  );
  const made = setFromWorkloads(places, { name: 'till', settings: settingsFor(), ...request });
  const set = readDocument(made.text).value;
  return { ...made, set, tweaks: set.spec.workload?.workloadTweaks };
}

function faultsOf(set, settings, nodePools = []) {
  const { findings } = checkObject(set, settings, { scope: createScope(nodePools) });
  return findings.filter(({ severity }) => severity !== 'info').map(({ message }) => message);
}

function copy(site, { replicas = 1, app = 'till', namespace, pod = {}, ...container } = {}) {
  const labels = { app };
  const containers = [{ name: 'till', image: 'till:1', ...container }];
  return toYaml({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: `till-${site}`, namespace },
    spec: {
      replicas,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers, ...pod } },
    },
  });
}

const copies = (sites, options) =>
  Object.fromEntries(sites.map((site) => [`${site}.yaml`, copy(site, options(site))]));

test.each(['auto', '1.3', '1.4', '1.5', '1.6', 'embedded'])(
  'a set for an image is sound under %s',
  (release) => {
    const settings = settingsFor(release);
    const image = 'registry.example.com:5000/shop/price_board:2';
    const { text } = setFromImage({ name: 'web', image, pools: ['a', '007'], settings });
    const set = readDocument(text).value;
    expect(faultsOf(set, settings)).toEqual([]);
    const { objects } = render(set, createScope([]), { openyurt: 'embedded', kubernetes: 34 });
    expect(objects.map(({ pool }) => pool)).toEqual(['a', '007']);
    expect(objects[0].object.spec.template.spec.containers).toMatchObject([
      { name: 'price-board', image },
    ]);
  },
);

describe('from one workload', () => {
  const exported = `# The till.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: till # short
  namespace: shops
  uid: 1-2-3
  # For the dashboards.
  labels: {team: retail}
spec:
  replicas: 2 # one may fail
  selector:
    matchLabels: {app: till}
  template:
    metadata:
      labels: {app: till}
    spec:
      nodeSelector:
        apps.openyurt.io/nodepool: lyon
      containers:
        # Sells.
        - name: till
          image: 'till:1'
status:
  replicas: 2
`;

  test('its text moves into the template, without what the cluster recorded', () => {
    expect(convert({ 'a.yaml': exported }, { name: undefined }).text).toBe(`# The till.
apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata:
  name: till # short
  namespace: shops
spec:
  pools:
    - lyon
  workload:
    workloadTemplate:
      deploymentTemplate:
        metadata:
          # For the dashboards.
          labels: {team: retail}
        spec:
          replicas: 2 # one may fail
          selector:
            matchLabels: {app: till}
          template:
            metadata:
              labels: {app: till}
            spec:
              containers:
                # Sells.
                - name: till
                  image: 'till:1'
`);
  });

  test('a placeholder in it moves into a patch, where it is filled in', () => {
    const args = ['{{nodepool-name}}/{{nodepool-label:id}}'];
    const request = { selector: {}, settings: settingsFor('embedded') };
    const { set, tweaks } = convert({ 'a.yaml': copy('a', { args }) }, request);
    expect(tweaks).toMatchObject([
      { nodepoolSelector: {}, tweaks: { patches: [{ value: args }] } },
    ]);
    expect(faultsOf(set, request.settings)).toEqual([]);
    expect(() => convert({ 'a.yaml': copy('a', { args }) }, { selector: {} })).toThrow(
      'only the embedded controller does',
    );
  });

  test('an old release gets v1alpha1, with the comments', () => {
    const settings = settingsFor('1.4');
    const { text, set } = convert({ 'a.yaml': exported }, { settings, pools: ['a', 'b'] });
    expect(set.spec.topology.pools).toMatchObject([{ replicas: 2 }, { replicas: 2 }]);
    expect(faultsOf(set, settings)).toEqual([]);
    for (const comment of exported.match(/#.*/g)) expect(text).toContain(comment);
  });

  test("says that a StatefulSet's pods gain its labels", () => {
    const { notes } = convert({ 'a.yaml': exported.replace('Deployment', 'StatefulSet') });
    expect(notes.join()).toContain('the pods gain the label team');
  });
});

describe('from near-copies', () => {
  const sites = ['lyon', 'st-malo', 'porto', 'ulm'];

  test('one patch gives every site its name, and each difference is written once', () => {
    const { set, tweaks } = convert(
      copies(sites, (site) => ({
        env: [{ name: 'URL', value: `https://${site}.example.com/pulmonary` }],
        replicas: site === 'lyon' ? 3 : 1,
        image: site === 'ulm' ? 'till:2' : 'till:1',
      })),
    );
    expect(set.spec.pools).toEqual(sites);
    const path = '/spec/template/spec/containers/0/env/0/value';
    const value = 'https://{{nodepool-name}}.example.com/pulmonary';
    expect(tweaks).toEqual([
      { nodepoolSelector: {}, tweaks: { patches: [{ operation: 'replace', path, value }] } },
      { pools: ['lyon'], tweaks: { replicas: 3 } },
      { pools: ['ulm'], tweaks: { containerImages: [{ name: 'till', targetImage: 'till:2' }] } },
    ]);
  });

  test("a placeholder that OpenYurt's webhook would refuse is spelt out", () => {
    const files = copies(sites, (site) => ({ app: `till-${site}` }));
    const upstream = convert(files);
    expect(faultsOf(upstream.set, settingsFor())).toEqual([]);
    expect(upstream.tweaks).toHaveLength(3);
    expect(convert(files, { settings: settingsFor('embedded') }).tweaks).toHaveLength(1);
  });

  test("under our controller, a pool's label stands for the value that equals it", () => {
    const ids = { lyon: '0042', ulm: '0007' };
    const nodePools = Object.entries(ids).map(([name, id]) => ({
      target: { openyurt: 'embedded', kubernetes: 34 },
      resource: {
        apiVersion: 'apps.openyurt.io/v1beta2',
        kind: 'NodePool',
        metadata: { name, labels: { id } },
      },
    }));
    const files = copies(Object.keys(ids), (site) => ({ args: [`--store=${ids[site]}`] }));
    const { tweaks } = convert(files, { nodePools, settings: settingsFor('embedded') });
    expect(tweaks).toMatchObject([
      { tweaks: { patches: [{ value: ['--store={{nodepool-label:id}}'] }] } },
    ]);
  });

  test('what only one site has keeps its comment', () => {
    const own = copy('ulm', { args: ['--slow'] }).replace(
      'args:',
      '# Old scanners.\n        args:',
    );
    const { text } = convert({ 'a.yaml': copy('lyon'), 'b.yaml': own });
    expect(text).toMatch(/# Old scanners.\n\s+value:\n\s+- --slow/);
  });

  test.each([
    ['names', { 'a.yaml': copy('b-1'), 'b.yaml': copy('b') }, { pools: ['b', 'b-1'] }, 'b-1'],
    ['files', { 'x/ulm/d.yaml': copy('z'), 'x/rom/d.yaml': copy('z') }, {}, 'ulm'],
    ['order', { '1.yaml': copy('z'), '2.yaml': copy('z') }, { pools: ['p', 'q'] }, 'p'],
  ])('finds the pools by %s', (_, files, request, first) => {
    expect(convert(files, request).notes[0]).toContain(`: "${first}" for`);
  });

  test.each([
    [
      copies(['a', 'b'], () => ({})),
      { pools: ['a', 'c'] },
      'which pool each workload is for: "till-b"',
    ],
    [copies(['a', 'b'], (namespace) => ({ namespace })), {}, 'Choose that with -n'],
    [{ a: copy('a'), b: copy('b').replace('Deployment', 'StatefulSet') }, {}, 'different kinds'],
    [{ a: copy('a', { imag: 'x' }) }, { pools: ['a'] }, '"imag" is not a field'],
    [{ a: copy('a') }, {}, 'No pools are chosen'],
  ])('refuses what is unclear: %#', (files, request, message) => {
    expect(() => convert(files, request)).toThrow(message);
  });

  const optional = (...values) => fc.constantFrom(undefined, ...values);
  const probe = { httpGet: { port: 80 } };
  const variation = fc.record({
    replicas: fc.constantFrom(0, 1, 3),
    image: fc.constantFrom('till:1', 'till:2', 'till:SITE'),
    args: optional(['-v'], ['-v', '--site=SITE']),
    env: fc.subarray([
      { name: 'A', value: '1' },
      { name: 'B', value: 'SITE' },
      { name: 'C', value: 'x' },
    ]),
    resources: optional({ limits: { cpu: '1' } }, { requests: { memory: '1Gi' } }),
    readinessProbe: optional(probe, { ...probe, periodSeconds: 5 }, { tcpSocket: { port: 80 } }),
    pod: fc.record({
      volumes: optional(
        [{ name: 'v', emptyDir: {} }],
        [{ name: 'v', configMap: { name: 'SITE' } }],
      ),
      nodeSelector: optional({ disk: 'ssd' }),
    }),
  });

  test.each(['1.6', 'embedded'])(
    'under %s, any set is sound and renders the originals',
    (release) => {
      const settings = settingsFor(release);
      const property = fc.property(fc.array(variation, { minLength: 2, maxLength: 4 }), (all) => {
        const texts = all.map((one, at) => copy(sites[at], one).replaceAll('SITE', sites[at]));
        const { set } = convert({ 'all.yaml': texts.join('---\n') }, { settings });
        expect(faultsOf(set, settings)).toEqual([]);
        const { objects } = render(set, createScope([]), { openyurt: release, kubernetes: 34 });
        const essence = ({ spec: { replicas, template } }) => ({
          replicas,
          disk: template.spec.nodeSelector?.disk,
          volumes: template.spec.volumes,
          containers: template.spec.containers.map(({ env = [], ...rest }) => ({ env, ...rest })),
        });
        expect(objects.map(({ object }) => essence(object))).toEqual(
          texts.map((text) => essence(readDocument(text).value)),
        );
      });
      fc.assert(property, { seed: 19, numRuns: Number(process.env.YURT_TEST_RUNS ?? 15) });
    },
  );
});
