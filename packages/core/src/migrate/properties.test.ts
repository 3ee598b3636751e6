import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Document, isScalar, visit } from 'yaml';
import { readRuleFixtures } from '../../../../scripts/rule-fixtures.js';
import { createScope, render } from '../kinds/index.js';
import { withPodDefaults } from '../kubernetes/index.js';
import { migrated, problems, resourcesOf, scopeOf } from '../testing/index.js';
import {
  alphaSet,
  daemon,
  deployments,
  nodePool,
  overrider,
  podSpecPointer,
  topologyPool,
} from '../testing/workloads.js';

const poolNames = ['east', 'west', 'north'];
const some = <T extends object>(model: T) =>
  fc.record(model, { requiredKeys: [], noNullPrototype: true });
const of = fc.constantFrom;
const variables = [
  { name: 'A', value: '1' },
  { name: 'B', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } },
  { name: 'C', value: 'two\nlines\n' },
];
const tolerations = fc.subarray(
  [
    { key: 'a', operator: 'Exists' },
    { key: 'b', value: 'no' },
  ],
  { minLength: 1 },
);
const extras = {
  args: of(['a'], ['b', '#c']),
  env: fc.subarray(variables, { minLength: 1 }),
  resources: of({ limits: { cpu: '1' } }, { requests: { memory: '1Gi' } }),
  readinessProbe: of({ httpGet: { port: 80 } }),
  workingDir: of('/a', '/b'),
};
const pod = fc
  .tuple(
    some(extras),
    some({ tolerations, nodeSelector: of({ disk: 'ssd' }), hostname: of('a') }),
    fc.boolean(),
  )
  .map(([container, rest, hasLog]) => ({
    containers: [
      { name: 'web', image: 'nginx:1', ...container },
      ...(hasLog ? [{ name: 'log', image: 'log' }] : []),
    ],
    ...rest,
  }));
const containerPatch = fc.oneof(
  some({ ...extras, image: of('nginx:2') }).map((rest) => ({ name: 'web', ...rest })),
  of(
    { name: 'web', workingDir: null, args: null, readinessProbe: null },
    {
      name: 'web',
      env: [
        { name: 'A', $patch: 'delete' },
        { name: 'Z', value: 'z' },
      ],
    },
    { name: 'web', resources: { $patch: 'replace', limits: { memory: '2Gi' } } },
    { name: 'log', $patch: 'delete' },
    { name: 'side', image: 'side:1' },
  ),
);
const patch = some({
  metadata: of({ labels: { tier: 'a' } }, { annotations: { 'a.b/c': 'd' } }),
  spec: some({
    minReadySeconds: of(5),
    template: some({
      containers: containerPatch.map((one) => [one]),
      tolerations,
      nodeSelector: of({ zone: 'a' }, null),
      hostname: of('b', null),
    }).map((spec) => ({ spec })),
  }),
});
const entries = fc.array(
  fc
    .tuple(
      fc.oneof(of(['*']), fc.subarray(poolNames, { minLength: 1 })),
      fc.subarray([{ replicas: 5 }, { image: { containerName: 'web', imageClaim: 'nginx:3' } }]),
      fc.subarray([
        { operation: 'add', path: '/spec/replicas', value: 7 },
        { operation: 'add', path: `${podSpecPointer}/subdomain`, value: 's{{nodepool}}' },
        { operation: 'replace', path: `${podSpecPointer}/containers/0/image`, value: 'nginx:4' },
      ]),
    )
    .map(([pools, items, patches]) => ({ pools, items, patches })),
  { minLength: 1, maxLength: 3 },
);
const sets = fc
  .tuple(
    pod,
    fc.array(some({ replicas: of(undefined, 0, 3), tolerations, patch }), {
      minLength: 1,
      maxLength: 3,
    }),
  )
  .map(([spec, pools]) =>
    alphaSet(
      pools.map((rest, index) => topologyPool(poolNames[index], rest)),
      deployments(spec),
    ),
  );
const inputs = fc
  .tuple(
    fc.oneof(
      { weight: 3, arbitrary: sets },
      { weight: 1, arbitrary: pod.map((spec) => daemon(deployments(spec))) },
    ),
    fc.option(entries, { freq: 2 }),
  )
  .map(([resource, written]) => [
    resource,
    ...(written ? [overrider(resource.kind, written)] : []),
  ]);

const pools = poolNames.map((name, index) =>
  nodePool(name, {}, index === 0 ? { taints: [{ key: 'edge', effect: 'NoSchedule' }] } : {}),
);
const layouts = fc.record({
  indent: of(2, 4),
  indentSeq: fc.boolean(),
  anchors: fc.boolean(),
  crlf: fc.boolean(),
  dice: fc.infiniteStream(fc.nat(11)),
});

/** YAML with numbered comments above and beside things, and some collections in brackets. */
function written(resources: object[], { indent, indentSeq, anchors, crlf, dice }): string {
  let comments = 0;
  const texts = resources.map((resource) => {
    const document = new Document(resource, { aliasDuplicateObjects: anchors, version: '1.1' });
    visit(document, (key, node, path) => {
      const roll = dice.next().value;
      if (
        !('srcToken' in node || 'items' in node || isScalar(node)) ||
        path.length < 2 ||
        path.some((above) => above.flow)
      )
        return;
      if (roll === 0 && (key === 'key' || typeof key === 'number'))
        node.commentBefore = ` note${++comments}.`;
      if (roll === 1 && key !== 'key' && isScalar(node)) node.comment = ` note${++comments}.`;
      if (roll === 2 && 'items' in node) node.flow = true;
    });
    return document.toString({ indent, indentSeq, directives: false });
  });
  return texts.join('---\n').replaceAll('\n', crlf ? '\r\n' : '\n');
}

/** Each pool's workload without the controller's labels and the pool constraint. */
function workloads(text: string, openyurt: string, ignoresOrder: boolean) {
  const resource = resourcesOf(text).find(
    ({ kind }) => kind === 'YurtAppSet' || kind === 'YurtAppDaemon',
  );
  const overriders = scopeOf(text).all('YurtAppOverrider');
  const target = { openyurt, kubernetes: 34 };
  const scope = createScope([...overriders, ...pools.map((pool) => ({ resource: pool, target }))]);
  return render(resource, scope, target).objects.map(({ pool, object: { metadata, spec } }) => {
    const { affinity, ...podSpec } = withPodDefaults(spec.template.spec);
    expect(JSON.stringify([affinity, podSpec.nodeSelector])).toContain(`"${pool}"`);
    const plain = {
      ...metadata,
      name: '',
      ...spec,
      revisionHistoryLimit: 10,
      replicas: spec.replicas ?? 1,
      template: { ...spec.template, spec: podSpec },
    };
    return JSON.parse(JSON.stringify([pool, plain]), (key, value) => {
      if (key.startsWith('apps.openyurt.io/')) return undefined;
      if (ignoresOrder && (key === 'env' || key === 'containers'))
        return value.toSorted((a, b) => a.name.localeCompare(b.name));
      return typeof value === 'object' && Object.keys(value ?? {}).length === 0 ? undefined : value;
    });
  });
}

describe('any set or daemon, however it is written', () => {
  it('renders the same after a migration, keeps its comments, and migrates once', () => {
    const outcomes = { migrated: 0, refused: 0 };
    const property = fc.property(inputs, layouts, (resources, layout) => {
      const text = written([...resources, ...pools], layout);
      const from = resources[0].kind === 'YurtAppDaemon' ? '1.6' : '1.4';
      fc.pre(!problems(text, { openyurt: from }).some((found) => found.includes('error')));
      const {
        after,
        diagnostics,
        outcomes: [{ state }],
      } = migrated(text, '1.7');
      outcomes[state]++;
      if (state === 'refused') {
        expect(after.startsWith(text.slice(0, text.indexOf('kind: NodePool') - 40))).toBe(true);
        return;
      }
      const isReordered = diagnostics.some(({ message }) => message.includes('another order'));
      expect(workloads(after, '1.7', isReordered)).toEqual(workloads(text, from, isReordered));
      const found = problems(after, { openyurt: '1.7' });
      expect(found.filter((one) => /error|patch-merged-by-release/.test(one))).toEqual([]);
      expect(new Set(after.match(/note\d+\./g))).toEqual(new Set(text.match(/note\d+\./g)));
      expect(/[^\r]\n/.test(after)).toBe(!layout.crlf);
      expect(migrated(after, '1.7').after).toBe(after);
    });
    fc.assert(property, { seed: 17, numRuns: 60 });
    expect(outcomes.migrated).toBeGreaterThan(outcomes.refused * 9);
  }, 120_000);
});

describe("the rules' examples, wrong and right", () => {
  const texts = Object.values(readRuleFixtures()).flatMap(({ wrong, right }) => [wrong, right]);

  it.each(['1.4', '1.7'])(
    'change for %s only if something is migrated, and only once',
    (to) => {
      for (const text of texts) {
        const { after, outcomes, diagnostics } = migrated(text, to);
        const states = outcomes.map(({ state }) => state);
        expect(after !== text, text).toBe(states.includes('migrated'));
        expect(migrated(after, to).after, text).toBe(after);
        if (!states.includes('refused')) continue;
        expect(
          diagnostics.map(({ severity }) => severity),
          text,
        ).toContain('error');
      }
    },
    60_000,
  );
});
