import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readRuleFixtures } from '../../scripts/rule-fixtures.js';
import { lacksCluster } from '../harness/binaries.js';
import { allAdmissionPlugins } from '../harness/cluster.js';
import { certificateOf, listen } from '../harness/servers.js';
import { until } from '../harness/until.js';
import type { Loose } from '../oracle/seeds.js';
import { appSet, configMap, deployment, inNamespace, namespace, pool } from './objects.js';
import { placeOf, Session, succeeded, yamlOf } from './session.js';

const admission = 'admissionregistration.k8s.io/v1';
const sites = Array.from({ length: 40 }, (_, index) => `site-${index}`);
const enforce = 'pod-security.kubernetes.io/enforce';

function object(apiVersion: string, kind: string, name: string, fields: object = {}): Loose {
  return { apiVersion, kind, metadata: { name }, ...fields };
}

const account = (name: string) => object('v1', 'ServiceAccount', name);
const labelled = (name: string, labels: object) => ({
  ...namespace(name),
  metadata: { name, labels },
});

/** A set in the pool `east`, with more fields for its pods and their container. */
function setIn(home: string, name: string, spec: object = {}, container: object = {}): Loose {
  const set: Loose = inNamespace(home, appSet(name, { pools: ['east'] }, [], container));
  Object.assign(set.spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec, spec);
  return set;
}

describe.skipIf(lacksCluster())('workloads in a real namespace', () => {
  const session = new Session(
    () => [...['east', ...sites].map((name) => pool(name)), account('default')],
    {
      crds: true,
      apiServerFlags: [allAdmissionPlugins],
    },
  );
  const { cluster } = session;

  async function open(name: string, labels: object = {}, ...objects: Loose[]) {
    const within = [account('default'), ...objects].map((each) => inNamespace(name, each));
    succeeded(await session.yurt('apply', labelled(name, labels), ...within));
  }

  /** Each finding of `validate --cluster` as its rule and the text of its line. */
  async function validate(input: (object | string)[], flags = '') {
    const { stdout, stderr, status } = await session.yurt(
      `validate --cluster -o json${flags}`,
      ...input,
    );
    const lines = yamlOf(input).split('\n');
    const diagnostics = JSON.parse(stdout).diagnostics.filter(
      ({ severity }: Loose) => severity !== 'info',
    );
    const found = diagnostics.map(
      ({ rule, line }: Loose) => `${rule} @ ${lines[line - 1]!.trim()}`,
    );
    return { found, diagnostics, stderr, status };
  }

  /** Puts a webhook in front of a namespace for the rest of the test, and gives what it is asked. */
  async function guard(
    home: string,
    judge: (object: Loose, isDryRun: boolean) => object,
    sort = 'Validating',
  ) {
    const asked: Loose[] = [];
    const tls = certificateOf(cluster);
    const server = createServer(tls, async (request, response) => {
      const review: Loose = await json(request);
      asked.push(review.request);
      const verdict = {
        uid: review.request.uid,
        allowed: true,
        ...judge(review.request.object, review.request.dryRun),
      };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ ...review, request: undefined, response: verdict }));
    });
    const resources = ['deployments', 'statefulsets', 'pods', 'configmaps'];
    const webhook = {
      name: 'guard.example.com',
      clientConfig: {
        url: `https://127.0.0.1:${await listen(server)}`,
        caBundle: tls.cert.toString('base64'),
      },
      rules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources }],
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': home } },
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
    };
    const path = `/apis/${admission}/${sort.toLowerCase()}webhookconfigurations`;
    await cluster.request(
      'POST',
      path,
      object(admission, `${sort}WebhookConfiguration`, home, { webhooks: [webhook] }),
    );
    onTestFinished(async () => void (await cluster.request('DELETE', `${path}/${home}`)));
    await until('the webhook is called', async () => {
      await cluster.request(
        'POST',
        `/api/v1/namespaces/${home}/configmaps?dryRun=All`,
        configMap('probe'),
      );
      return asked.length > 0;
    });
    asked.length = 0;
    return asked;
  }

  const deny = (message: string) => ({ allowed: false, status: { code: 403, message } });
  const imageOf = ({ spec }: Loose): string =>
    (spec?.template?.spec ?? spec)?.containers[0].image ?? '';

  it('reports each of seven sets that would be stored and never run, once', async () => {
    const quota = object('v1', 'ResourceQuota', 'memory', {
      spec: { hard: { 'limits.memory': '4Gi' } },
    });
    const limits = [{ type: 'Container', default: { memory: '64Mi' }, max: { memory: '512Mi' } }];
    await open('strict', { [enforce]: 'baseline' });
    await open('metered', {}, quota);
    await open('small', {}, object('v1', 'LimitRange', 'small', { spec: { limits } }));
    await open('bare');
    const stateful = setIn('bare', 'store');
    const { deploymentTemplate } = stateful.spec.workload.workloadTemplate;
    const claim = {
      storageClassName: 'quick',
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    };
    const spec = {
      ...deploymentTemplate.spec,
      serviceName: 'store',
      volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
    };
    stateful.spec.workload.workloadTemplate = { statefulSetTemplate: { spec } };
    const input = [
      setIn('strict', 'sniffer', { hostNetwork: true }),
      setIn('metered', 'unbounded'),
      setIn('small', 'hungry', {}, { resources: { requests: { memory: '300Mi' } } }),
      setIn('bare', 'robot', { serviceAccountName: 'robot' }),
      setIn('bare', 'hurried', { priorityClassName: 'urgent' }),
      setIn(
        'bare',
        'configured',
        {},
        { envFrom: [{ secretRef: { name: 'login' } }, { configMapRef: { name: 'mode' } }] },
      ),
      stateful,
    ];
    const { found, status } = await validate(input);
    expect(found).toEqual([
      'pod-security-violation @ hostNetwork: true',
      'quota-needs-resources @ - name: app',
      'outside-limit-range @ memory: 300Mi',
      'missing-reference @ serviceAccountName: robot',
      'missing-reference @ priorityClassName: urgent',
      'missing-reference @ name: login',
      'missing-reference @ name: mode',
      'missing-reference @ storageClassName: quick',
    ]);
    expect(status).toBe(1);
    for (const [command, refused] of [
      ['apply', 1],
      ['diff', 2],
    ] as const) {
      const outcome = await session.yurt(command, ...input);
      expect([outcome.status, outcome.stdout]).toEqual([refused, '']);
      expect(outcome.stderr).toContain(placeOf('hostNetwork', input));
    }
  });

  it.each(Object.entries(readRuleFixtures()).filter(([, { server }]) => server))(
    'finds the marked lines of the example of %s',
    async (rule, { wrong, right, lines }) => {
      await guard('default', (sent) => {
        if (imageOf(sent).startsWith('docker.io'))
          return deny('images from docker.io are not allowed');
        return imageOf(sent).endsWith(':latest') ? { warnings: ['avoid the tag latest'] } : {};
      });
      const metadata = { name: 'east-1', labels: { 'apps.openyurt.io/nodepool': 'east' } };
      await cluster.request('POST', '/api/v1/nodes', {
        metadata,
        status: { allocatable: { memory: '2Gi' } },
      });
      onTestFinished(async () => void (await cluster.request('DELETE', '/api/v1/nodes/east-1')));
      const { diagnostics } = await validate([wrong]);
      expect(diagnostics.map((one: Loose) => [one.rule, one.line])).toEqual(
        lines.map((line) => [rule, line]),
      );
      expect((await validate([right])).found).toEqual([]);
      expect(
        (
          await validate([
            wrong.replace(
              'metadata: {name: web}',
              `metadata: {name: web, annotations: {yurt-toolkit/ignore: ${rule}}}`,
            ),
          ])
        ).found,
      ).toEqual([]);
    },
  );

  it('tries each distinct workload once, and blames the tweak that a webhook refuses', async () => {
    await open('fleet');
    const asked = await guard('fleet', (sent) =>
      sent.kind === 'Pod' && imageOf(sent).includes('beta') ? deny('not on the list') : {},
    );
    const tweaks = [
      {
        pools: ['site-1', 'site-2'],
        tweaks: { containerImages: [{ name: 'app', targetImage: 'example.com/beta:1' }] },
      },
      { pools: ['site-3'], tweaks: { replicas: 3 } },
    ];
    const set = inNamespace('fleet', appSet('till', { pools: sites }, tweaks));
    const { found, diagnostics } = await validate([set]);
    expect(found).toEqual(['refused-by-cluster @ targetImage: example.com/beta:1']);
    expect(diagnostics[0].message).toBe(
      'In pools "site-1" and "site-2": The webhook "guard.example.com" refuses the pods: not on the list.',
    );
    expect(asked.map(({ kind, dryRun }) => `${kind.kind} ${dryRun}`).sort()).toEqual([
      ...Array(3).fill('Deployment true'),
      ...Array(2).fill('Pod true'),
    ]);

    expect((await session.yurt('apply', set)).status).toBe(1);
    asked.length = 0;
    succeeded(await session.yurt('apply --dry-run=client', set));
    expect(asked).toEqual([]);
    expect(succeeded(await session.yurt('apply --validate=warn', set)).stderr).toContain(
      'not on the list',
    );
  });

  it('reports a policy once, and not where the input changes it or its parameters', async () => {
    await open('ruled', {}, configMap('allowed', { registry: 'example.org' }));
    const policy = (expression: string) =>
      object(admission, 'ValidatingAdmissionPolicy', 'registry', {
        spec: {
          paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
          matchConstraints: {
            resourceRules: [
              { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] },
            ],
          },
          validations: [{ expression, message: 'use our registry' }],
        },
      });
    const strict = policy(
      'object.spec.containers.all(c, c.image.startsWith(params.data.registry))',
    );
    const binding = object(admission, 'ValidatingAdmissionPolicyBinding', 'ruled', {
      spec: {
        policyName: 'registry',
        validationActions: ['Deny'],
        paramRef: { name: 'allowed', parameterNotFoundAction: 'Allow' },
      },
    });
    succeeded(await session.yurt('apply', strict, binding));
    const set = setIn('ruled', 'web');
    await expect
      .poll(async () => (await validate([set])).found)
      .toEqual(['refused-by-cluster @ image: example.com/app:1']);
    const allowed = (registry: string) => inNamespace('ruled', configMap('allowed', { registry }));
    expect((await validate([strict, binding, allowed('example.org'), set])).found).toHaveLength(1);
    expect((await validate([policy('true'), binding, set])).found).toEqual([]);
    const relaxed = await validate([allowed('example.com'), set]);
    expect(relaxed.found).toEqual([]);
    expect(relaxed.stderr).toContain('as ConfigMap "allowed" is yet to be applied');
  });

  it('finds no fault in what the same input creates or relaxes', async () => {
    await open('growing', { [enforce]: 'restricted' });
    const input = [
      labelled('growing', { [enforce]: 'baseline' }),
      namespace('fresh'),
      inNamespace('growing', account('robot')),
      object('scheduling.k8s.io/v1', 'PriorityClass', 'brisk', { value: 10 }),
      object('node.k8s.io/v1', 'RuntimeClass', 'boxed', { handler: 'boxed' }),
      setIn('fresh', 'first'),
      setIn('growing', 'plain'),
      setIn('growing', 'robot', { serviceAccountName: 'robot' }),
      setIn('growing', 'brisk', { priorityClassName: 'brisk' }),
      setIn('growing', 'boxed', { runtimeClassName: 'boxed' }),
      inNamespace(
        'growing',
        object('v1', 'Pod', 'once', {
          spec: { serviceAccountName: 'robot', containers: [{ name: 'app', image: 'app:1' }] },
        }),
      ),
    ];
    const { found, stderr } = await validate(input);
    expect(found).toEqual([]);
    expect(stderr).toContain(
      'In "fresh", the server could not judge workloads, as the namespace does not exist yet.',
    );
    succeeded(await session.yurt('apply', ...input));
  });

  it("does not count a set's present pods against its next ones", async () => {
    const hard = { pods: '1' };
    await open('full', {}, object('v1', 'ResourceQuota', 'one', { spec: { hard } }));
    const home = '/api/v1/namespaces/full';
    await cluster.request('PATCH', `${home}/resourcequotas/one/status`, {
      status: { hard, used: { pods: '0' } },
    });
    const metadata = {
      name: 'web-1',
      labels: { app: 'web', 'apps.openyurt.io/pool-name': 'east' },
    };
    const pod = { metadata, spec: { containers: [{ name: 'app', image: 'app:1' }] } };
    await until(
      'the pod runs',
      async () => (await cluster.request('POST', `${home}/pods`, pod)).status === 201,
    );
    const errorsOf = async (name: string) =>
      (await validate([setIn('full', name)])).diagnostics
        .filter(({ severity }: Loose) => severity === 'error')
        .map(({ rule }: Loose) => rule);
    expect(await errorsOf('web')).toEqual([]);
    expect(await errorsOf('other')).toEqual(['quota-exceeded']);
  });

  it('passes over what RBAC hides, says so, and shows no value of a Secret', async () => {
    const secret = object('v1', 'Secret', 'login', { stringData: { password: 'open-sesame' } });
    succeeded(await session.yurt('apply', secret));
    const env = [{ name: 'PIN', valueFrom: { secretKeyRef: { name: 'login', key: 'pin' } } }];
    const set = setIn('default', 'web', {}, { env });
    const seen = await validate([set]);
    expect(seen.found).toEqual(['missing-key @ key: pin']);
    expect(JSON.stringify(seen)).not.toMatch(/sesame|b3Blbi1zZXNhbWU/);

    const { found, stderr, status } = await validate(
      [set],
      ' --as=visitor --openyurt-version=embedded',
    );
    expect([found, status]).toEqual([[], 0]);
    expect(stderr).toContain('You may not read limitranges, namespaces, resourcequotas or secrets');
    expect(stderr).toContain('could not judge pods, as you may not create them.');
    expect(stderr).toContain('You may not list nodes');
  });

  it('drops an error of its own for pods that a webhook repairs', async () => {
    await open('tended', { [enforce]: 'baseline' });
    const patch = Buffer.from(
      JSON.stringify([{ op: 'remove', path: '/spec/template/spec/hostPID' }]),
    ).toString('base64');
    const repair = ({ kind }: Loose) =>
      kind === 'Deployment' ? { patchType: 'JSONPatch', patch } : {};
    await guard('tended', repair, 'Mutating');
    const set = setIn('tended', 'web', { hostPID: true });
    expect((await validate([set])).found).toEqual([]);
    const stricter = labelled('tended', { [enforce]: 'restricted' });
    expect((await validate([stricter, set])).status).toBe(1);
  });

  it('judges an autoscaler by the sets and workloads that the cluster has', async () => {
    const set = inNamespace(
      'scaled',
      appSet('web', { pools: ['east'] }, [{ pools: ['east'], tweaks: { replicas: 2 } }]),
    );
    await open('scaled', {}, set, deployment('web'));
    const autoscalers = ['web', 'web-east', 'web-east-xxp8b'].map((target, index) => {
      const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: target };
      const spec = { scaleTargetRef, maxReplicas: 3 };
      return inNamespace(
        'scaled',
        object('autoscaling/v2', 'HorizontalPodAutoscaler', `a${index}`, { spec }),
      );
    });
    expect((await validate(autoscalers)).found).toEqual([
      'autoscaler-without-target @ name: web-east',
      'autoscaler-against-set @ name: web-east-xxp8b',
    ]);
  });

  it("judges a PlatformAdmin's pods once", async () => {
    await open('devices', { [enforce]: 'baseline' });
    const spec = { version: 'napa', nodepools: ['east'] };
    const admin = object('iot.openyurt.io/v1beta1', 'PlatformAdmin', 'edgex', { spec });
    const { found, status } = await validate([inNamespace('devices', admin)]);
    expect([found, status]).toEqual([['pod-security-violation @ name: edgex'], 1]);
  });

  it('sends the largest number that fits a field as it is written', async () => {
    const set = yamlOf([setIn('default', 'web', { terminationGracePeriodSeconds: 12345 })]);
    expect((await validate([set.replace('12345', `${2n ** 63n - 1n}`)])).found).toEqual([]);
  });

  it('takes a webhook that refuses dry runs for no verdict', async () => {
    await open('earnest');
    await guard('earnest', (_, isDryRun) => (isDryRun ? deny('dry runs are not supported') : {}));
    const input = [setIn('earnest', 'web'), inNamespace('earnest', configMap('mode'))];
    expect(succeeded(await session.yurt('apply', ...input)).stderr).toContain('takes no dry runs');
  });

  it.each(['default', 'unborn'])(
    'writes nothing if the server would refuse a later object in %s',
    async (home) => {
      const service = object('v1', 'Service', 'web', { spec: { ports: [{ port: 70000 }] } });
      const within = [configMap('early'), service, deployment('late')].map((each) =>
        inNamespace(home, each),
      );
      const input = [namespace('unborn'), ...within];
      const { status, stdout, stderr } = await session.yurt('apply --validate=ignore', ...input);
      expect([status, stdout]).toEqual([1, '']);
      expect(stderr).toMatch(new RegExp(`${placeOf('70000', input)}.*between 1 and 65535`));
      expect(stderr).toContain(`Nothing was applied: a dry run failed for service/web in ${home}.`);
      expect((await cluster.request('GET', '/api/v1/namespaces/unborn')).status).toBe(404);
    },
  );

  it('lets the server judge a field when Kubernetes is newer than we know', async () => {
    const input = [
      setIn('default', 'web', { quantumMode: true }),
      setIn('unborn', 'web', { warpDrive: true }),
    ];
    const { found } = await validate(input, ' --kubernetes-version=1.60');
    expect(found).toEqual([
      'refused-by-cluster @ quantumMode: true',
      'refused-by-cluster @ warpDrive: true',
    ]);
  });

  it("places pods on the nodes as the input's NodePool will leave them", async () => {
    const metadata = { name: 'site-7-a', labels: { 'apps.openyurt.io/nodepool': 'site-7' } };
    const taints = [{ key: 'outdoor', effect: 'NoSchedule' }];
    await cluster.request('POST', '/api/v1/nodes', { metadata, spec: { taints } });
    const onSite = (spec: object) => {
      const set = setIn('default', 'web', spec);
      return { ...set, spec: { ...set.spec, pools: ['site-6', 'site-7'] } };
    };
    const site = (spec: object) => ({ ...pool('site-7'), spec: { type: 'Edge', ...spec } });
    const repelled = await validate([onSite({})]);
    expect(repelled.diagnostics.map(({ message }: Loose) => message)).toEqual([
      expect.stringMatching(
        /^In pool "site-7": No node .* "site-7-a" has the taint "outdoor:NoSchedule"/,
      ),
    ]);
    expect((await validate([site({ taints }), onSite({})])).found).toEqual([
      'untolerated-pool-taint @ - site-7',
    ]);
    const picky = onSite({ tolerations: [{ operator: 'Exists' }], nodeSelector: { disk: 'ssd' } });
    expect((await validate([picky])).found).toEqual(['no-node-fits @ disk: ssd']);
    expect((await validate([site({ labels: { disk: 'ssd' } }), picky])).found).toEqual([]);
  });
});
