import { describe, expect, it } from 'vitest';
import { check, fixed } from '../../../testing/index.js';
import {
  alphaSet,
  betaSet,
  daemon,
  deployments,
  nodePool,
  overrider,
  patching,
  podSpecPointer,
  statefulSets,
  textOf,
  topologyPool,
} from '../../../testing/workloads.js';

const container = `${podSpecPointer}/containers/0`;
const embedded = { openyurt: 'embedded' } as const;

function found(resources, options = {}) {
  return check(textOf(...[resources].flat()), options).filter(
    ({ severity }) => severity !== 'info',
  );
}

/** Each finding as `severity rule path`, with the long start of the path left out. */
function brief(resources, options = {}) {
  return found(resources, options).map(({ severity, rule, path }) => {
    const short = path.replace(/^spec\.(workload\.)?(workloadTemplate\.\w+\.|workloadTweaks)?/, '');
    return `${severity} ${rule} ${short}`;
  });
}

function withContainer(fields: object, pod: object = {}) {
  return deployments({ containers: [{ name: 'web', image: 'nginx', ...fields }], ...pod });
}

it('an image volume is refused by the webhook of 1.6.1, and not by that of 1.7', () => {
  const volumes = [{ name: 'models', image: { reference: 'models:1', pullPolicy: 'Always' } }];
  const set = betaSet({ template: deployments({ volumes }) });
  const dropped = 'warning feature-gate-off spec.template.spec.volumes[0].image';
  expect(brief(set, { openyurt: '1.7' })).toEqual([dropped]);
  expect(brief(set, { openyurt: '1.6' })).toEqual([
    'error webhook-stricter-than-server spec.template.spec.volumes[0]',
    dropped,
  ]);
});

it("OpenYurt applies an overrider's entry to a pool that it both names and excludes", () => {
  const entries = [{ pools: ['east', '-east'], items: [{ replicas: 2 }] }];
  const resources = [daemon(), nodePool('east'), overrider('YurtAppDaemon', entries)];
  expect(brief(resources, { openyurt: '1.6' })).toContain(
    'warning pool-exclusion-ignored entries[0].pools[1]',
  );
});

describe('a fault in the workloads', () => {
  const badPort = withContainer({ ports: [{ containerPort: 70000 }] });

  it('is reported once, at the template, however many pools and tweaks there are', () => {
    const tweaks = [{ pools: ['east'], tweaks: { replicas: 2 } }];
    const [only, ...others] = found(betaSet({ template: badPort, tweaks }));
    expect(others).toEqual([]);
    expect(only.path).toMatch(/deploymentTemplate.*containerPort$/);
    expect(only.message).not.toContain('pool');
  });

  it('names the pools when a tweak cures it for others', () => {
    const tweaks = [patching(['east'], ['replace', `${container}/ports/0/containerPort`, 80])];
    expect(found(betaSet({ template: badPort, tweaks }))).toMatchObject([
      { message: expect.stringMatching(/^In pool "west": /) },
    ]);
  });

  it('is reported at the patch that leaves a value of the template at fault', () => {
    const template = withContainer(
      { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
      { volumes: [{ name: 'data', emptyDir: {} }] },
    );
    const tweak = patching(
      ['east'],
      ['add', '/spec/paused', true],
      ['remove', `${podSpecPointer}/volumes/0`],
      ['add', '/spec/minReadySeconds', 1],
    );
    expect(brief(betaSet({ template, tweaks: [tweak] }))).toEqual([
      'error unknown-volume [0].tweaks.patches[1]',
    ]);
  });

  it('is found where only two tweaks together have it', () => {
    const port = (name) => ['add', `${container}/ports/-`, { name, containerPort: 81 }];
    const template = withContainer({ ports: [{ containerPort: 80 }] });
    const tweaks = [patching(['east', 'west'], port('http')), patching(['west'], port('http'))];
    expect(found(betaSet({ template, tweaks }))).toMatchObject([
      {
        path: expect.stringContaining('workloadTweaks[1]'),
        message: expect.stringContaining('"west"'),
      },
    ]);
  });

  it('is found where only one pool’s name causes it', () => {
    const tweak = patching(
      ['a', 'b.c'],
      ['add', `${podSpecPointer}/hostname`, '{{nodepool-name}}'],
    );
    const set = betaSet({ choice: { pools: ['a', 'b.c'] }, tweaks: [tweak] });
    expect(found(set)).toMatchObject([{ message: expect.stringMatching(/^In pool "b.c": /) }]);
  });

  it.each([
    [{ replicas: -1 }, 'error out-of-range [0].tweaks.replicas'],
    [
      { containerImages: [{ name: 'web', targetImage: 'nginx ' }] },
      'error image-whitespace [0].tweaks.containerImages[0].targetImage',
    ],
    [
      patching([], ['add', '/spec/template/metadata/labels/site', 'a b']).tweaks,
      'error invalid-label [0].tweaks.patches[0].value',
    ],
    [
      patching([], ['add', '/spec/template/metadata/labels/app', 'other']).tweaks,
      'error selector-mismatch [0].tweaks.patches[0].value',
    ],
    [
      patching([], ['add', `${container}/env`, [{ name: 'A', value: 1 }]]).tweaks,
      'error unquoted-string [0].tweaks.patches[0].value[0].value',
    ],
  ])('is found in the tweak %j', (tweaks, finding) => {
    expect(brief(betaSet({ tweaks: [{ pools: ['east'], tweaks }] }))).toEqual([finding]);
  });

  it('is found with no NodePool to select, in the template and in each tweak', () => {
    const tweaks = [{ nodepoolSelector: { matchLabels: { a: 'b' } }, tweaks: { replicas: -1 } }];
    const set = betaSet({ choice: { nodepoolSelector: {} }, template: badPort, tweaks });
    expect(found(set, embedded).map(({ severity }) => severity)).toEqual(['error', 'error']);
  });

  it('is only a warning if a tweak might cure it, and the pools’ labels are unknown', () => {
    const selecting = (key, patch) => ({
      ...patching([], patch),
      nodepoolSelector: { matchLabels: { [key]: 'a' } },
    });
    const tweaks = [
      selecting('first', ['add', `${container}/args`, ['a']]),
      selecting('second', ['add', `${container}/args/-`, 'b']),
    ];
    const set = betaSet({ choice: { nodepoolSelector: {} }, tweaks });
    expect(brief(set, embedded)).toEqual([
      'warning patch-does-not-apply [1].tweaks.patches[0].path',
    ]);
    expect(brief(set)).toEqual(['error refused-by-webhook [1].tweaks.patches[0].path']);
    expect(brief([set, nodePool('east', { first: 'a', second: 'a' })], embedded)).toEqual([]);
  });

  it('is reported in a pool’s patch, at the item that the patch has', () => {
    const containers = [
      { name: 'log', image: 'vector' },
      { name: 'web', imagePullPolicy: 'always' },
    ];
    const set = alphaSet([
      topologyPool('east', { patch: { spec: { template: { spec: { containers } } } } }),
    ]);
    expect(brief(set, embedded)).toEqual([
      'error unknown-value topology.pools[0].patch.spec.template.spec.containers[1].imagePullPolicy',
    ]);
    expect(fixed(textOf(set), embedded)).toContain('imagePullPolicy: Always');
  });
});

describe('repairs', () => {
  const append = ['add', `${container}/args/-`, '--site={{nodepool-name}}'];

  it('turn an append to a missing list into the list, keeping the placeholder', () => {
    const repaired = fixed(textOf(betaSet({ tweaks: [patching(['east'], append)] })));
    expect(repaired).toMatch(/containers\/0\/args\n[^]*--site=\{\{nodepool-name\}\}/);
    expect(check(repaired)).toEqual([]);
  });

  it('do not when some pool has that list', () => {
    const tweaks = [
      patching(['east'], ['add', `${container}/args`, ['a']]),
      patching(['east', 'west'], append),
    ];
    expect(found(betaSet({ tweaks }), embedded)).toMatchObject([{ rule: 'patch-does-not-apply' }]);
    expect(fixed(textOf(betaSet({ tweaks })), embedded)).toBe(textOf(betaSet({ tweaks })));
  });

  it('remove the template’s replicas only when every pool has its own', () => {
    const fixes = (...pools) =>
      found(alphaSet(pools, deployments({}, { replicas: 2 })), { openyurt: '1.4' }).map(
        ({ fix }) => fix !== undefined,
      );
    expect(fixes(topologyPool('east'))).toEqual([true]);
    expect(fixes(topologyPool('east'), topologyPool('west', { replicas: undefined }))).toEqual([
      false,
    ]);
  });
});

describe('a release', () => {
  it('merges a replaced map, so that what RFC 6902 would break is only a warning', () => {
    const set = betaSet({
      tweaks: [patching(['east'], ['add', '/spec/template/metadata/labels', { a: 'b' }])],
    });
    expect(brief(set)).toEqual(['warning patch-merged-by-release [0].tweaks.patches[0]']);
    expect(brief(set, embedded)).toEqual(['error selector-mismatch [0].tweaks.patches[0].value']);
  });

  it('merges a replaced probe into one with two actions', () => {
    const template = withContainer({ livenessProbe: { tcpSocket: { port: 80 } } });
    const tweak = patching(
      ['east'],
      ['replace', `${container}/livenessProbe`, { exec: { command: ['true'] } }],
    );
    const set = betaSet({ template, tweaks: [tweak] });
    expect(found(set)).toMatchObject([{ rule: 'patch-merged-by-release', severity: 'error' }]);
    expect(found(set, embedded)).toEqual([]);
  });

  it('refuses a patch to what the controller adds, which the embedded one accepts', () => {
    const set = betaSet({
      tweaks: [patching(['east'], ['add', `${podSpecPointer}/nodeSelector/disk`, 'ssd'])],
    });
    expect(brief(set)).toEqual(['error refused-by-webhook [0].tweaks.patches[0].path']);
    expect(brief(set, embedded)).toEqual([]);
  });

  it('that converts a v1alpha1 set judges only what it keeps', () => {
    const pool = topologyPool('east', { patch: { spec: { minReadySeconds: -1 } } });
    const set = alphaSet([pool], deployments({}, { replicas: 2 }));
    const errors = (openyurt) =>
      brief(set, { openyurt }).filter((text) => text.startsWith('error'));
    expect(errors('1.6')).toEqual([]);
    expect(errors('1.4')).toHaveLength(2);
  });
});

describe('a template', () => {
  it.each([
    [{ selector: undefined }, 'error missing-field spec.selector'],
    [{ selector: {} }, 'error invalid-selector spec.selector'],
    [{ template: undefined }, 'error missing-field spec.template'],
    [
      { template: { metadata: { labels: { app: 'web' } } } },
      'error missing-field spec.template.spec',
    ],
    [
      { selector: { matchLabels: { app: 'db' } } },
      'error selector-mismatch spec.template.metadata.labels.app',
    ],
  ])('with %j has one finding', (spec, finding) => {
    expect(brief(betaSet({ template: deployments({}, spec) }))).toEqual([finding]);
  });

  it('has its placeholder named as the cause of an invalid value', () => {
    expect(brief(betaSet({ template: deployments({ hostname: '{{nodepool-name}}' }) }))).toEqual([
      'error unreplaced-placeholder spec.template.spec.hostname',
    ]);
  });

  it('of StatefulSets leaves 45 characters for the two names', () => {
    const named = (length) =>
      betaSet({ name: 'a'.repeat(length - 'east'.length), template: statefulSets() });
    expect(brief(named(45), embedded)).toEqual([]);
    expect(brief(named(46), embedded)).toEqual(['error generated-name-invalid metadata.name']);
  });
});

describe('a tweak', () => {
  it('that a later one always undoes is reported, unless it is a default by label', () => {
    const later = { pools: ['east', 'west'], tweaks: { replicas: 3 } };
    const after = (first) =>
      brief(betaSet({ tweaks: [{ ...first, tweaks: { replicas: 2 } }, later] }));
    expect(after({ pools: ['east'] })).toEqual([
      'warning tweak-without-effect [0].tweaks.replicas',
    ]);
    expect(after({ nodepoolSelector: {} })).toEqual([]);
  });

  it('can tolerate the taint of its pool', () => {
    const spec = { taints: [{ key: 'outdoor', effect: 'NoExecute' }] };
    const tweak = patching(
      ['east'],
      ['add', `${podSpecPointer}/tolerations`, [{ operator: 'Exists' }]],
    );
    const input = [
      betaSet({ tweaks: [tweak] }),
      nodePool('east', {}, spec),
      nodePool('west', {}, spec),
    ];
    expect(brief(input, embedded)).toEqual(['warning untolerated-pool-taint pools[1]']);
  });
});

describe('an overrider', () => {
  it('is told only of the faults that it causes', () => {
    const image = { containerName: 'wbe', imageClaim: 'httpd' };
    const patches = [{ operation: 'add', path: '/spec/minReadySeconds', value: -1 }];
    const subject = daemon(deployments({ hostname: 'Not Valid' }));
    const input = [
      subject,
      overrider('YurtAppDaemon', [{ pools: ['east'], items: [{ image }], patches }]),
    ];
    expect(brief(input, embedded)).toEqual([
      'error invalid-name spec.template.spec.hostname',
      'warning unknown-container entries[0].items[0].image.containerName',
      'error out-of-range entries[0].patches[0].value',
    ]);
  });

  it('binds to a v1alpha1 set when no release is named', () => {
    const input = [
      alphaSet(),
      overrider('YurtAppSet', [{ pools: ['east'], items: [{ replicas: 2 }] }]),
    ];
    const errors = (options) => brief(input, options).filter((text) => text.startsWith('error'));
    expect(errors({})).toEqual([]);
    expect(errors({ openyurt: '1.6' })).toEqual(['error overrider-never-binds subject']);
  });
});

describe('an update', () => {
  const update = (before, after, openyurt = 'embedded') =>
    brief(after, { openyurt, stored: textOf(before) });

  it('may not change what the running workloads cannot', () => {
    const renamed = betaSet({ template: statefulSets({}, { serviceName: 'other' }) });
    expect(update(betaSet({ template: statefulSets() }), renamed)).toEqual([
      'error immutable-workload-field spec.serviceName',
    ]);
    expect(
      update(betaSet({ template: statefulSets(), choice: { pools: ['north'] } }), renamed),
    ).toEqual([]);
  });

  it('may not change the kind of a v1beta1 set’s workloads', () => {
    expect(update(betaSet(), betaSet({ template: statefulSets() }))).toMatchObject([
      expect.stringContaining('error forbidden-workload-update'),
    ]);
  });

  it('of a v1alpha1 template is frozen under 1.4, but not for the embedded controller', () => {
    const changed = alphaSet(undefined, deployments({ hostname: 'a' }, { minReadySeconds: 5 }));
    expect(update(alphaSet(), changed, '1.4')).toEqual([
      'error forbidden-workload-update spec.minReadySeconds',
    ]);
    expect(update(alphaSet(), changed)).toEqual([]);
  });
});

describe('a bad value that reaches no workload', () => {
  const image = `${container}/image`;
  const errors = (resources, options) =>
    brief(resources, options).filter((each) => each.startsWith('error'));

  it('is a warning when a later patch of the same tweak replaces it', () => {
    const bad: [string, string, unknown] = ['add', image, { tag: 2 }];
    const good: [string, string, unknown] = ['replace', image, 'nginx:2'];
    expect(brief(betaSet({ tweaks: [patching(['east'], bad, good)] }))).toEqual([
      'warning tweak-without-effect [0].tweaks.patches[0].value',
    ]);
    expect(brief(betaSet({ tweaks: [patching(['east'], good, bad)] }))).toEqual([
      'error wrong-type [0].tweaks.patches[1].value',
    ]);
  });

  it('is an error only in the pools where no later entry of an overrider overwrites it', () => {
    const curedIn = (pools) => [
      daemon(),
      nodePool('east', { tier: 'edge' }),
      nodePool('west', { tier: 'edge' }),
      overrider('YurtAppDaemon', [
        { pools: ['east', 'west'], items: [{ replicas: -1 }] },
        { pools, items: [{ replicas: 2 }] },
      ]),
    ];
    expect(errors(curedIn(['*']), { openyurt: '1.6' })).toEqual([]);
    expect(errors(curedIn(['east']), { openyurt: '1.6' })).toEqual([
      'error out-of-range entries[0].items[0].replicas',
    ]);
  });

  it("stays an error if it is a malformed amount, which OpenYurt's webhook decodes after each entry", () => {
    const [bad, good] = ['2 cores', '2'].map((cpu) => ({
      operation: 'add',
      path: `${container}/resources`,
      value: { limits: { cpu } },
    }));
    const withEntries = (...entries) => [
      daemon(),
      nodePool('east'),
      overrider(
        'YurtAppDaemon',
        entries.map((patches) => ({ pools: ['*'], patches })),
      ),
    ];
    expect(errors(withEntries([bad], [good]), { openyurt: '1.6' })).toEqual([
      'error invalid-quantity entries[0].patches[0].value.limits.cpu',
    ]);
    expect(errors(withEntries([bad, good]), { openyurt: '1.6' })).toEqual([]);
    expect(errors(withEntries([bad], [good]), embedded)).toEqual([]);
  });

  it('stays an error if a patch between the two moves it', () => {
    const env = `${container}/env`;
    const tweak = patching(
      ['east'],
      ['add', env, [{ name: 'A' }]],
      ['add', `${env}/0/value`, 2],
      ['add', `${env}/0`, { name: 'B' }],
      ['add', `${env}/0/value`, '2'],
    );
    expect(errors(betaSet({ tweaks: [tweak] }), embedded)).toEqual([
      'error unquoted-string [0].tweaks.patches[1].value',
    ]);
  });

  it.each([
    [['west'], [-1], 0],
    [['-east'], [-1], 0],
    [['east'], [-1, 0], 0],
    [['east'], [0, -1], 1],
    [['*'], [-1], 1],
  ])('in an overrider for %j with the replicas %j makes %i errors', (pools, counts, expected) => {
    const entries = [{ pools, items: counts.map((replicas) => ({ replicas })) }];
    const resources = [alphaSet(), overrider('YurtAppSet', entries)];
    expect(errors(resources, embedded)).toHaveLength(expected);
    expect(found(resources, embedded).map(({ rule }) => rule)).toContain('out-of-range');
  });
});

describe("a required field that OpenYurt's webhook fills in", () => {
  const withImage = (name) =>
    betaSet({ tweaks: [{ pools: ['east'], tweaks: { containerImages: [{ name }] } }] });
  const absent = 'missing-field [0].tweaks.containerImages[0].targetImage';

  it('is one error where the empty value cannot run', () => {
    expect(brief(withImage('web'))).toEqual([`error ${absent}`]);
  });

  it('is a warning where it can, but not for the embedded controller', () => {
    expect(brief(withImage('other'))).toContain(`warning ${absent}`);
    expect(brief(withImage('other'), embedded)).toEqual([`error ${absent}`]);
  });
});
