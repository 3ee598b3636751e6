import { describe, expect, it } from 'vitest';
import { check, type CheckOptions, fixed } from '../../testing/index.js';
import {
  alphaSet,
  betaSet,
  deployments,
  nodePool,
  overrider,
  patching,
  podSpecPointer,
  statefulSets,
  textOf,
  topologyPool,
  workloadSpec,
} from '../../testing/workloads.js';

const object = (kind: string, name: string, rest: object = {}, apiVersion = 'v1') => ({
  apiVersion,
  kind,
  metadata: { name },
  ...rest,
});
const web = (rest: object = {}, name = 'web') => ({ name, image: 'nginx:1', ...rest });
const setOf = (pod: object = {}, spec: object = {}) =>
  betaSet({ template: deployments(pod, spec) });
const sized = (resources: object, spec: object = {}) =>
  setOf({ containers: [web({ resources })] }, spec);
const claiming = (storage: string, rest: object = {}) => {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } }, ...rest };
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec }];
  return betaSet({ template: statefulSets({}, { replicas: 2, volumeClaimTemplates }) });
};

function found(objects: object[], options: CheckOptions = {}) {
  return check(textOf(...objects), { openyurt: 'embedded', ...options }).filter(
    ({ severity, rule }) => severity !== 'info' && rule !== 'undeclared-variable',
  );
}

/** Each finding with its path, less the way to the template or to the pod. */
function summary(objects: object[], options?: CheckOptions) {
  const way = /^spec\.workload\.(workloadTemplate\.\w+\.spec\.(template\.(spec\.)?)?)?/;
  return found(objects, options).map(
    ({ severity, path }) => `${severity} ${path.replace(way, '')}`,
  );
}

function messages(objects: object[], options?: CheckOptions) {
  return found(objects, options).map(({ message }) => message);
}

const onCluster = (objects: object[], hidden: string[] = []): CheckOptions => ({
  cluster: { objects, hasRead: (kind) => !hidden.includes(kind) },
});

describe('Pod Security', () => {
  const namespace = (labels: Record<string, string>) => ({
    ...object('Namespace', 'default'),
    metadata: {
      name: 'default',
      labels: Object.fromEntries(
        Object.entries(labels).map(([key, value]) => [`pod-security.kubernetes.io/${key}`, value]),
      ),
    },
  });
  const [baseline, restricted] = ['baseline', 'restricted'].map((enforce) =>
    namespace({ enforce }),
  );
  const secured = (securityContext: object) => ({ containers: [web({ securityContext })] });

  it.each([
    [{ hostPID: true }, 'hostPID'],
    [{ volumes: [{ name: 'a', hostPath: { path: '/a' } }] }, 'volumes[0].hostPath'],
    [
      { containers: [web({ ports: [{ containerPort: 80, hostPort: 80 }] })] },
      'containers[0].ports[0].hostPort',
    ],
    [
      { initContainers: [web({ securityContext: { privileged: true } }, 'init')] },
      'initContainers[0].securityContext.privileged',
    ],
    [
      secured({ capabilities: { add: ['CHOWN', 'NET_RAW'] } }),
      'containers[0].securityContext.capabilities.add[1]',
    ],
    [
      { securityContext: { seccompProfile: { type: 'Unconfined' } } },
      'securityContext.seccompProfile.type',
    ],
    [{ securityContext: { seLinuxOptions: { user: 'u' } } }, 'securityContext.seLinuxOptions.user'],
  ])('refuses %j under baseline', (pod, path) => {
    expect(summary([baseline!, setOf(pod)])).toEqual([`error ${path}`]);
    expect(summary([namespace({ warn: 'baseline' }), setOf(pod)])).toEqual([`warning ${path}`]);
    expect(summary([namespace({ audit: 'baseline' }), setOf(pod)])).toEqual([]);
  });

  it.each([
    [
      { securityContext: { sysctls: [{ name: 'net.ipv4.tcp_rmem', value: '1' }] } },
      'v1.31',
      'v1.32',
    ],
    [{ securityContext: { seLinuxOptions: { type: 'container_engine_t' } } }, 'v1.30', 'v1.31'],
    [
      { containers: [web({ livenessProbe: { tcpSocket: { host: 'a', port: 1 } } })] },
      'v1.34',
      'v1.33',
    ],
  ])('judges %j by the pinned version', (pod, refusing, allowing) => {
    const at = (version: string) => namespace({ enforce: 'baseline', 'enforce-version': version });
    expect(summary([at(refusing), setOf(pod)])).toHaveLength(1);
    expect(summary([at(allowing), setOf(pod)])).toEqual([]);
  });

  it('knows no version past that of the server, and no labels before 1.23', () => {
    const probing = setOf({
      containers: [web({ livenessProbe: { tcpSocket: { host: 'a', port: 1 } } })],
    });
    expect(summary([baseline!, probing], { kubernetes: 33 })).toEqual([]);
    expect(summary([restricted!, setOf()], { kubernetes: 22 })).toEqual([]);
  });

  it('repairs what restricted demands, but only where it is enforced', () => {
    const text = textOf(restricted!, setOf({ initContainers: [web({}, 'init')] }));
    expect(check(text).filter(({ severity }) => severity === 'error')).toHaveLength(6);
    expect(check(fixed(text)).filter(({ severity }) => severity !== 'info')).toEqual([]);
    const warned = textOf(namespace({ warn: 'restricted' }), setOf());
    expect(fixed(warned)).toBe(warned);
  });

  it('asks a Windows pod only not to run as root', () => {
    expect(summary([restricted!, setOf({ os: { name: 'windows' } })])).toEqual([
      'error securityContext.runAsNonRoot',
    ]);
  });

  it('blames the tweak, once, and names its pools', () => {
    const tweaks = [patching(['west'], ['add', `${podSpecPointer}/hostIPC`, true])];
    expect(found([baseline!, betaSet({ tweaks })])).toMatchObject([
      {
        path: 'spec.workload.workloadTweaks[0].tweaks.patches[0].value',
        message: expect.stringMatching(/^In pool "west": The namespace "default" enforces/),
        related: [{ line: 6 }],
      },
    ]);
  });

  it('judges a set as its overrider leaves it', () => {
    const patch = (operation: string, rest: object = {}) =>
      overrider('YurtAppSet', [
        { pools: ['*'], patches: [{ operation, path: `${podSpecPointer}/hostPID`, ...rest }] },
      ]);
    const open = alphaSet(undefined, deployments({ hostPID: true }));
    expect(summary([baseline!, open, patch('remove')])).toEqual([]);
    expect(summary([baseline!, alphaSet(), patch('add', { value: true })])).toEqual([
      'error entries[0].patches[0].value',
    ]);
  });

  it('takes the level from the settings only where there is no Namespace', () => {
    const options = { podSecurity: { level: 'baseline', version: Infinity } } as const;
    expect(summary([setOf({ hostPID: true })], options)).toEqual(['error hostPID']);
    expect(summary([namespace({}), setOf({ hostPID: true })], options)).toEqual([]);
  });

  it("takes the cluster's Namespace, unless the input changes it", () => {
    const [set, cluster] = [setOf({ hostPID: true }), onCluster([baseline!])];
    expect(summary([set], cluster)).toEqual(['error hostPID']);
    expect(summary([namespace({ enforce: 'privileged' }), set], cluster)).toEqual([]);
    expect(summary([namespace({}), set], cluster)).toEqual(['warning hostPID']);
  });
});

const range = (item: object, name = 'sizes') =>
  object('LimitRange', name, { spec: { limits: [{ type: 'Container', ...item }] } });

describe('a LimitRange', () => {
  it.each([
    [{ max: { cpu: 1 } }, {}, undefined],
    [{ max: { cpu: 1 } }, { limits: { cpu: '1001m' } }, 'limits.cpu'],
    [{ max: { cpu: 1 } }, { requests: { cpu: 2 } }, 'requests.cpu'],
    [{ min: { cpu: 1 } }, {}, undefined],
    [{ min: { cpu: 1 } }, { limits: { cpu: 0.5 } }, 'limits.cpu'],
    [{ default: { cpu: 1 } }, { requests: { cpu: 2 } }, 'requests.cpu'],
    [{ default: { cpu: 1 } }, { limits: { cpu: 2 } }, undefined],
    [{ maxLimitRequestRatio: { cpu: 2 } }, { requests: { cpu: 1 } }, 'limits.cpu'],
    [{ maxLimitRequestRatio: { cpu: 2 } }, { requests: { cpu: 1 }, limits: { cpu: 2 } }, undefined],
    [
      { maxLimitRequestRatio: { cpu: 2 } },
      { requests: { cpu: 1 }, limits: { cpu: 3 } },
      'limits.cpu',
    ],
    [{ min: { cpu: 1 } }, { requests: { cpu: '${CPU}' } }, undefined],
    [{ max: { cpu: '${CPU}' } }, { requests: { cpu: 9 } }, undefined],
  ])('%j judges %j', (item, resources, path) => {
    const expected = path ? [`error containers[0].resources.${path}`] : [];
    expect(summary([range(item), sized(resources)])).toEqual(expected);
  });

  it('counts sidecars beside the containers, and init containers before them', () => {
    const resources = { limits: { memory: '1Gi' } };
    const pod = (init: object) =>
      setOf({
        initContainers: [web({ resources, ...init }, 'init')],
        containers: [web({ resources })],
      });
    const most = range({ type: 'Pod', max: { memory: '1536Mi' } });
    expect(messages([most, pod({})])).toEqual([]);
    expect(messages([most, pod({ restartPolicy: 'Always' })])).toEqual([
      expect.stringContaining('allows a pod at most 1536Mi of "memory", but its limit is 2Gi'),
    ]);
  });

  it("finds defaults that do not fit the pod's own resources", () => {
    const set = setOf({ resources: { requests: { cpu: 1 } } });
    expect(summary([range({ defaultRequest: { cpu: 2 } }), set])).toEqual([
      'error resources.requests.cpu',
    ]);
  });

  it('does not choose between defaults that differ', () => {
    const ranges = [range({ default: { cpu: 1 } }), range({ default: { cpu: 4 } }, 'other')];
    expect(summary([...ranges, sized({ requests: { cpu: 2 } })])).toEqual([]);
  });

  it('refuses no tweak that is not known to reach a pool', () => {
    const resources = { limits: { cpu: 8 } };
    const { tweaks } = patching([], ['add', `${podSpecPointer}/containers/0/resources`, resources]);
    const nodepoolSelector = { matchLabels: { size: 'large' } };
    const objects = [
      range({ max: { cpu: 1 } }),
      betaSet({ tweaks: [{ nodepoolSelector, tweaks }] }),
    ];
    const severities = (...pools: object[]) =>
      found([...objects, ...pools])
        .filter(({ rule }) => rule === 'outside-limit-range')
        .map(({ severity }) => severity);
    expect(severities()).toEqual(['warning']);
    expect(severities(nodePool('east'), nodePool('west'))).toEqual([]);
    expect(severities(nodePool('east'), nodePool('west', { size: 'large' }))).toEqual(['error']);
  });

  it('bounds claims', () => {
    const most = range({ type: 'PersistentVolumeClaim', max: { storage: '1Gi' } });
    expect(summary([most, claiming('1Gi')])).toEqual([]);
    expect(summary([most, claiming('2Gi')])).toEqual([
      'error volumeClaimTemplates[0].spec.resources.requests.storage',
    ]);
  });
});

describe('a ResourceQuota', () => {
  const quota = (hard: object, spec: object = {}, rest: object = {}) =>
    object('ResourceQuota', 'budget', { spec: { hard, ...spec }, ...rest });
  const recreate = { strategy: { type: 'Recreate' } };
  const times = (replicas: unknown, pod: object = {}) => setOf(pod, { replicas, ...recreate });

  it('is summed over pools, sets and plain workloads, and reported on the largest', () => {
    const small = { ...times(1), metadata: { name: 'small' } };
    const plain = object('Deployment', 'plain', { spec: workloadSpec() }, 'apps/v1');
    expect(messages([quota({ pods: 9 }), small, times(3), plain])).toEqual([]);
    expect(messages([quota({ pods: 7 }), small, times(3), plain])).toEqual([
      'The ResourceQuota "budget" is passed by 2 of "pods" (9 needed, 7 allowed). This YurtAppSet takes 6 of the 9 in pools "east" and "west", and no set takes more. Raise the quota, or ask for less.',
    ]);
  });

  it.each([
    ['memory', '1Gi', '768Mi', 'by 0.5Gi of "memory" (1.5Gi needed, 1Gi allowed)', '1.5Gi'],
    ['memory', '1536Mi', '1Gi', 'by 512Mi of "memory" (2048Mi needed, 1536Mi allowed)', '2048Mi'],
    ['memory', '2G', '1Gi', 'by 0.148G of "memory" (2.148G needed, 2G allowed)', '2.148G'],
    ['memory', '2Gi', '1048577Ki', '(2.001Gi needed, 2Gi allowed)', '2.001Gi'],
    ['memory', '0', '1Gi', 'by 2Gi of "memory" (2Gi needed, 0Gi allowed)', '2Gi'],
    ['cpu', '2', '1250m', 'by 0.5 of "cpu" (2.5 needed, 2 allowed)', '2.5'],
    ['cpu', '1500m', '1', 'by 500m of "cpu" (2000m needed, 1500m allowed)', '2000m'],
  ])('gives all amounts in the unit of the limit: %s %s', (key, hard, request, words, share) => {
    const set = sized({ requests: { [key]: request } }, recreate);
    expect(messages([quota({ [key]: hard }), set])).toEqual([
      expect.stringContaining(`${words}. This YurtAppSet takes all ${share} in pools`),
    ]);
  });

  it('counts an overrider only where the release applies it', () => {
    const scaling = overrider('YurtAppSet', [{ pools: ['*'], items: [{ replicas: 9 }] }]);
    const input = [quota({ pods: 5 }), alphaSet([topologyPool('east')]), scaling];
    const isPassed = (openyurt) =>
      found(input, { openyurt }).some(({ rule }) => rule === 'quota-exceeded');
    expect(['embedded', '1.6'].map(isPassed)).toEqual([true, false]);
  });

  it('does not count a pool that is missing among the NodePools', () => {
    const rules = found([quota({ pods: 1 }), times(1), nodePool('east')]).map(({ rule }) => rule);
    expect(rules).toEqual(['missing-nodepool']);
  });

  it('blames the tweak that takes most', () => {
    const template = deployments({
      containers: [web({ resources: { limits: { memory: '1Gi' } } })],
    });
    const tweaks = [{ pools: ['west'], tweaks: { replicas: 9 } }];
    expect(summary([quota({ 'requests.memory': '9Gi' }), betaSet({ template, tweaks })])).toEqual([
      'error workloadTweaks[0].tweaks.replicas',
    ]);
  });

  it('counts defaults and overhead', () => {
    const overhead = { handler: 'kata', overhead: { podFixed: { cpu: '250m' } } };
    const beside = [
      range({ default: { cpu: 1 } }),
      object('RuntimeClass', 'kata', overhead, 'node.k8s.io/v1'),
    ];
    const set = times(1, { runtimeClassName: 'kata' });
    expect(messages([...beside, quota({ 'limits.cpu': 2 }), set])).toEqual([
      expect.stringContaining('by 0.5 of "limits.cpu"'),
    ]);
  });

  it.each([
    [{ scopes: ['BestEffort'] }, 1],
    [{ scopes: ['NotBestEffort'] }, 0],
    [{ scopes: ['Terminating'] }, 0],
    [{ scopes: ['NotTerminating'] }, 1],
    [{ scopes: ['CrossNamespacePodAffinity'] }, 0],
    ...[['In', 1] as const, ['NotIn', 0] as const].map(
      ([operator, count]) =>
        [
          {
            scopeSelector: {
              matchExpressions: [{ scopeName: 'PriorityClass', operator, values: ['high'] }],
            },
          },
          count,
        ] as [object, number],
    ),
  ])('with %j has %i findings', (spec, count) => {
    const set = times(1, { priorityClassName: 'high' });
    expect(summary([quota({ pods: 1 }, spec), set])).toHaveLength(count);
  });

  it('tells apart the classes that are named for their pools', () => {
    const selector = { scopeName: 'PriorityClass', operator: 'In', values: ['west'] };
    const scoped = quota({ pods: 0 }, { scopeSelector: { matchExpressions: [selector] } });
    const path = `${podSpecPointer}/priorityClassName`;
    const tweaks = [patching(['east', 'west'], ['add', path, '{{nodepool-name}}'])];
    expect(messages([scoped, betaSet({ tweaks })])).toEqual([
      expect.stringContaining('takes all 1 in pool "west"'),
    ]);
  });

  it('counts claims by class, and workloads by pool', () => {
    const key = 'fast.storageclass.storage.k8s.io/requests.storage';
    expect(summary([quota({ [key]: '3Gi' }), claiming('1Gi')])).toEqual([]);
    expect(
      messages([quota({ [key]: '3Gi' }), claiming('1Gi', { storageClassName: 'fast' })]),
    ).toEqual([expect.stringContaining('by 1Gi of')]);
    expect(summary([quota({ 'count/deployments.apps': 1 }), setOf()])).toEqual([
      'error spec.pools[0]',
    ]);
  });

  it('warns when only the surge does not fit', () => {
    expect(summary([quota({ pods: 10 }), setOf({}, { replicas: 4 })])).toEqual([]);
    expect(messages([quota({ pods: 9 }), setOf({}, { replicas: 4 })])).toEqual([
      expect.stringContaining('would pass it by 1 of "pods" (10 needed, 9 allowed)'),
    ]);
  });

  it('claims nothing that a variable or an unknown label could change', () => {
    expect(summary([quota({ pods: 1 }), times('${REPLICAS}')])).toEqual([]);
    const tweaks = [{ nodepoolSelector: { matchLabels: { size: 's' } }, tweaks: { replicas: 0 } }];
    const set = betaSet({ tweaks });
    expect(summary([quota({ pods: 1 }), set])).toEqual(['warning replicas']);
    expect(summary([quota({ pods: 1 }), set, nodePool('east'), nodePool('west')])).toContain(
      'error replicas',
    );
  });

  it("needs each container's amount, unless a range or the pod gives it", () => {
    const counting = quota({ cpu: 99, 'limits.memory': '99Gi' });
    expect(messages([counting, setOf()])).toEqual([
      expect.stringContaining('every container sets "requests.cpu" and "limits.memory"'),
    ]);
    expect(summary([counting, sized({ limits: { cpu: 1, memory: '1Gi' } })])).toEqual([]);
    expect(summary([counting, range({ max: { cpu: 1, memory: '1Gi' } }), setOf()])).toEqual([]);
    expect(summary([counting, setOf({ resources: { limits: { cpu: 1 } } })])).toEqual([]);
    expect(summary([setOf()], onCluster([counting], ['LimitRange']))).toEqual([
      'warning containers[0].resources',
    ]);
  });

  describe('on a cluster', () => {
    const pod = (name: string, labels: object) => ({
      ...object('Pod', name, { spec: { containers: [web()] } }),
      metadata: { name, labels },
    });
    const own = ['east', 'west'].map((pool) =>
      pod(pool, { app: 'web', 'apps.openyurt.io/pool-name': pool }),
    );
    const pods = [...own, pod('other', { app: 'web' })];
    const used = (hard: number) => quota({ pods: hard }, {}, { status: { used: { pods: '3' } } });

    it("adds what else runs, and counts the set's own pods once", () => {
      expect(summary([times(1)], onCluster([used(3), ...pods]))).toEqual([]);
      expect(summary([quota({ pods: 3 }), times(1)], onCluster(pods))).toEqual([]);
      const expected = [expect.stringContaining('(5 needed, 4 allowed)')];
      expect(messages([times(2)], onCluster([used(4), ...pods]))).toEqual(expected);
      expect(messages([quota({ pods: 4 }), times(2)], onCluster(pods))).toEqual(expected);
    });

    it('leaves the status aside when the pods are hidden', () => {
      expect(summary([times(1)], onCluster([used(3)], ['Pod']))).toEqual([]);
    });

    it('only warns of an excess that the input does not add to', () => {
      expect(summary([times(1)], onCluster([used(2), ...pods]))).toEqual(['warning replicas']);
    });
  });
});

describe('a reference', () => {
  const reading = (source: object) => setOf({ containers: [web({ envFrom: [source] })] });
  const keyed = (ref: object) =>
    setOf({ containers: [web({ env: [{ name: 'A', valueFrom: { secretKeyRef: ref } }] })] });
  const [settings, secret] = [object('ConfigMap', 'settings'), object('Secret', 'database')];

  it.each([
    [setOf({ serviceAccountName: 'a' }), 'error serviceAccountName'],
    [setOf({ priorityClassName: 'a' }), 'error priorityClassName'],
    [setOf({ runtimeClassName: 'a' }), 'error runtimeClassName'],
    [setOf({ imagePullSecrets: [{ name: 'a' }] }), 'warning imagePullSecrets[0].name'],
    [reading({ secretRef: { name: 'a' } }), 'warning containers[0].envFrom[0].secretRef.name'],
    [
      setOf({ volumes: [{ name: 'a', persistentVolumeClaim: { claimName: 'a' } }] }),
      'warning volumes[0].persistentVolumeClaim.claimName',
    ],
    [
      claiming('1Gi', { storageClassName: 'a' }),
      'warning volumeClaimTemplates[0].spec.storageClassName',
    ],
  ])('is missing on a cluster, and not offline: %#', (set, expected) => {
    expect(summary([set], onCluster([]))).toEqual([expected]);
    expect(summary([set], { cluster: { objects: [], hasRead: () => false } })).toEqual([]);
    expect(summary([set])).toEqual([]);
  });

  it.each([
    [[setOf({ serviceAccountName: 'default', priorityClassName: 'system-node-critical' })]],
    [[reading({ configMapRef: { name: 'a', optional: true } })]],
    [[setOf({ serviceAccountName: 'a' }, { replicas: 0 })]],
    [[setOf({ volumes: [{ name: 'unused', configMap: { name: 'a' } }] })]],
    [[reading({ configMapRef: { name: 'a-eu' } }), object('ConfigMap', 'a-${REGION}')]],
    [
      [
        reading({ secretRef: { name: 'tls' } }),
        object('Certificate', 'web', { spec: { secretName: 'tls' } }, 'cert-manager.io/v1'),
      ],
    ],
  ])('is not called missing where pods may run: %#', (objects) => {
    expect(summary(objects, onCluster([]))).toEqual([]);
  });

  it('is missing offline beside others of its kind in its namespace', () => {
    const set = reading({ configMapRef: { name: 'a' } });
    expect(summary([settings, set])).toHaveLength(1);
    expect(summary([{ ...settings, metadata: { name: 'b', namespace: 'b' } }, set])).toEqual([]);
  });

  it('to a Secret is missing offline only beside a like one', () => {
    expect(messages([secret, reading({ secretRef: { name: 'registry' } })])).toEqual([]);
    expect(messages([secret, reading({ secretRef: { name: 'databse' } })])).toEqual([
      expect.stringContaining('Did you mean "database"?'),
    ]);
  });

  it("is checked with each pool's name filled in", () => {
    const pools = ['east', 'west', 'north'];
    const envFrom = [{ secretRef: { name: 'site-{{nodepool-name}}' } }];
    const tweaks = [patching(pools, ['add', `${podSpecPointer}/containers/0/envFrom`, envFrom])];
    expect(
      found([object('Secret', 'site-east'), betaSet({ choice: { pools }, tweaks })]),
    ).toMatchObject([
      {
        path: 'spec.workload.workloadTweaks[0].tweaks.patches[0].value[0].secretRef.name',
        message:
          'In pools "west" and "north", shown for "west": The input has no Secret "site-west" in the namespace "default", so the pods never start. Create it, or correct the name.',
      },
    ]);
    const choice = { nodepoolSelector: {} };
    expect(summary([object('Secret', 'site-pool2'), betaSet({ choice, tweaks })])).toEqual([]);
  });

  it("needs its key, and shows no Secret's value", () => {
    const filled = {
      ...secret,
      data: { user: 'aHVudGVyMg==' },
      stringData: { password: 'hunter2' },
    };
    expect(found([filled, keyed({ name: 'database', key: 'password' })])).toEqual([]);
    expect(found([filled, keyed({ name: 'database', key: 'a', optional: true })])).toEqual([]);
    const findings = found([filled, keyed({ name: 'database', key: 'pasword' })]);
    expect(findings).toMatchObject([{ rule: 'missing-key' }]);
    expect(JSON.stringify(findings)).not.toMatch(/hunter2|aHVudGVyMg/);
  });
});

it('finds 2^63 in the patch of a pool or an overrider', () => {
  const marked = 123456789;
  const patch = { spec: { template: { spec: { terminationGracePeriodSeconds: marked } } } };
  const path = `${podSpecPointer}/terminationGracePeriodSeconds`;
  const entries = [{ pools: ['east'], patches: [{ operation: 'add', path, value: marked }] }];
  for (const objects of [
    [alphaSet([topologyPool('east', { patch })])],
    [alphaSet(), overrider('YurtAppSet', entries)],
  ]) {
    const errorsWith = (number: bigint) =>
      check(textOf(...objects).replace(`${marked}`, `${number}`), { openyurt: 'embedded' })
        .filter(({ severity }) => severity === 'error')
        .map(({ rule }) => rule);
    expect(errorsWith(2n ** 63n)).toEqual(['number-out-of-bounds']);
    expect(errorsWith(2n ** 63n - 1n)).toEqual([]);
  }
});

describe('a PlatformAdmin', () => {
  const spec = { version: 'napa', nodepools: ['east', 'west'] };
  const admin = object('PlatformAdmin', 'edgex', { spec }, 'iot.openyurt.io/v1beta1');
  const pools = [nodePool('east'), nodePool('west')];
  const labels = { 'pod-security.kubernetes.io/enforce': 'baseline' };
  const baseline = { ...object('Namespace', 'default'), metadata: { name: 'default', labels } };
  const framework = object('ConfigMap', 'platformadmin-framework', { data: { framework: '' } });
  const quota = (hard: object) => object('ResourceQuota', 'all', { spec: { hard } });

  it('gets one finding for a rule that its components break', () => {
    expect(found([admin, ...pools, baseline, framework])).toMatchObject([
      {
        rule: 'pod-security-violation',
        severity: 'error',
        path: 'metadata.name',
        message: expect.stringMatching(
          /^In pools "east" and "west": .*hostPath.* component "edgex-/,
        ),
      },
    ]);
    expect(summary([admin, ...pools, object('Namespace', 'default')])).toEqual([]);
  });

  it('is only warned of while its components may have been edited', () => {
    expect(summary([admin, ...pools, baseline])).toEqual(['warning metadata.name']);
    expect(summary([admin, ...pools, quota({ pods: 1 })])).toEqual([]);
  });

  it('shares a quota with the sets', () => {
    const input = [admin, ...pools, framework, setOf()];
    expect(messages([...input, quota({ pods: 11 })])).toEqual([
      expect.stringContaining('by 1 of "pods" (12 needed, 11 allowed)'),
    ]);
    expect(found([...input, quota({ 'limits.memory': '9Gi' })])).toMatchObject([
      { rule: 'quota-needs-resources', path: 'metadata.name' },
      { rule: 'quota-needs-resources' },
    ]);
  });

  it('makes the ConfigMap that a device service reads', () => {
    const envFrom = [{ configMapRef: { name: 'common-variables' } }];
    const input = [
      setOf({ containers: [web({ envFrom })] }),
      ...pools,
      object('ConfigMap', 'other'),
    ];
    expect(found(input)).toMatchObject([{ rule: 'missing-reference' }]);
    expect(found([...input, admin])).toEqual([]);
  });
});
