// Verdicts are compared with a real API server in test/oracle/. These tests cover what it cannot
// tell: where a finding is, how many there are, its repair, and the warnings.
import { describe, expect, it } from 'vitest';
import { type Finding, formatPath } from '../model/index.js';
import { readDocument } from '../yaml/index.js';
import { checkStaticPod, Field, validateWorkload, validateWorkloadUpdate } from './index.js';

interface Parts {
  container?: string;
  pod?: string;
  spec?: string;
  kind?: string;
  name?: string;
}

function fields(yaml = ''): object {
  return readDocument(`{${yaml}}`).value as object;
}

function workloadOf({ container, pod, spec, kind = 'Deployment', name = 'web' }: Parts) {
  const containers = [{ name: 'web', image: 'web:1', ...fields(container) }];
  const template = { metadata: { labels: { app: 'web' } }, spec: { containers, ...fields(pod) } };
  const selector = { matchLabels: { app: 'web' } };
  return { kind, metadata: { name }, spec: { selector, template, ...fields(spec) } };
}

function findingsOf(parts: Parts, options = {}): Finding[] {
  const findings: Finding[] = [];
  validateWorkload(workloadOf(parts), { kubernetes: 34, ...options }, (found) =>
    findings.push(found),
  );
  return findings;
}

function summary(findings: Finding[]): string[] {
  return findings.map(
    ({ rule, path }) => `${rule} ${formatPath(path).replace('spec.template.spec.', '')}`,
  );
}

describe('one cause gives one finding', () => {
  it.each<[Parts, string]>([
    [
      { container: 'volumeMounts: [{name: Data, mountPath: /a}]', pod: 'volumes: [{name: Data}]' },
      'invalid-name volumes[0].name',
    ],
    [
      { container: 'volumeMounts: [{name: data, mountPath: /a}]', pod: 'volumes: [{name: Data}]' },
      'invalid-name volumes[0].name',
    ],
    [
      {
        container:
          'ports: [{name: HTTP, containerPort: 80}], livenessProbe: {tcpSocket: {port: http}}',
      },
      'invalid-port-name containers[0].ports[0].name',
    ],
    [
      { container: 'resources: {requests: {cpu: 1}, limits: {cpu: -1}}' },
      'out-of-range containers[0].resources.limits.cpu',
    ],
    [
      { container: 'resources: {requests: {a.io/b: 1}, limits: {a.io/b: x}}' },
      'invalid-quantity containers[0].resources.limits[a.io/b]',
    ],
    [{ pod: 'tolerations: [{operator: exists}]' }, 'unknown-value tolerations[0].operator'],
    [{ pod: 'initContainers: [{name: web, image: a}]' }, 'duplicate-entry initContainers[0].name'],
    [
      { pod: 'volumes: [{name: a, nfs: {server: a, path: /}, hostPath: {}}]' },
      'conflicting-fields volumes[0].hostPath',
    ],
    [
      {
        pod: 'initContainers: [{name: a, image: a}], securityContext: {runAsUser: 0, runAsNonRoot: true}',
      },
      'runs-as-root securityContext.runAsUser',
    ],
    [
      { spec: 'selector: {matchLabels: {app: a b}}' },
      'invalid-label spec.selector.matchLabels.app',
    ],
    [
      { spec: 'selector: {matchLabels: {app: a, tier: b}}' },
      'selector-mismatch spec.template.metadata.labels.app',
    ],
    [{ kind: 'StatefulSet', name: 'a'.repeat(53) }, 'generated-name-invalid metadata.name'],
  ])('%j', (parts, expected) => {
    expect(summary(findingsOf(parts))).toEqual([expected]);
  });
});

describe('repairs', () => {
  it.each<[Parts, unknown]>([
    [{ container: 'resources: {limits: {memory: 512mb}}' }, '512Mi'],
    [{ container: 'resources: {limits: {memory: 2 GiB}}' }, '2Gi'],
    [{ container: 'resources: {limits: {memory: 2 G}}' }, '2G'],
    [{ container: 'resources: {limits: {memory: 400m}}' }, '400Mi'],
    [{ container: 'resources: {limits: {cpu: 2 cores}}' }, '2'],
    [{ container: 'resources: {limits: {cpu: 500mb}}' }, undefined],
    [{ container: 'resources: {limits: {memory: "1,5Gi"}}' }, undefined],
    [{ container: 'ports: [{containerPort: 80, protocol: tcp}]' }, 'TCP'],
    [{ container: 'livenessProbe: {tcpSocket: {port: "80"}}' }, 80],
    [
      { container: 'env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels.app}}}]' },
      "metadata.labels['app']",
    ],
    [{ pod: 'volumes: [{name: a, secret: {secretName: a, defaultMode: 644}}]' }, 0o644],
    [{ pod: 'restartPolicy: always' }, 'Always'],
  ])('%j becomes %j', (parts, value) => {
    const [finding, ...others] = findingsOf(parts);
    expect(others).toEqual([]);
    const changes =
      value === undefined ? undefined : [{ action: 'set', path: finding!.path, value }];
    expect(finding!.repair?.changes).toEqual(changes);
  });

  it('never drops the limit of one resource onto another', () => {
    const [finding] = findingsOf({ container: 'resources: {limits: {cpu: 1, CPU: 2}}' });
    expect(finding).toMatchObject({ rule: 'unknown-resource', repair: undefined });
  });
});

describe('deliberate forms are silent', () => {
  it.each<Parts>([
    { container: 'env: [{name: PATH, value: /a}, {name: PATH, value: "$(PATH):/b"}]' },
    { container: 'resources: {limits: {memory: 1181116006400m}}' },
    { container: `image: "localhost:5000/a__b/c-d:v1_2@sha256:${'0'.repeat(64)}"` },
    {
      container: 'securityContext: {runAsUser: 0, runAsNonRoot: false}',
      pod: 'securityContext: {runAsNonRoot: true}',
    },
    { pod: 'priority: 0, preemptionPolicy: PreemptLowerPriority' },
    { pod: 'nodeSelector: {constructor: a}' },
    { kind: 'StatefulSet', name: 'a'.repeat(52) },
  ])('%j', (parts) => {
    expect(findingsOf(parts)).toEqual([]);
  });
});

describe('a webhook', () => {
  it.each([
    'securityContext: {privileged: true}',
    'env: [{name: "a:b"}]',
    'lifecycle: {preStop: {sleep: {seconds: 0}}}',
  ])('refuses %s, which a server accepts', (container) => {
    expect(findingsOf({ container })).toEqual([]);
    expect(findingsOf({ container }, { webhook: true })).toHaveLength(1);
  });

  it.each<Parts>([
    { name: 'A' },
    { container: 'image: " a"' },
    { kind: 'StatefulSet', container: 'name: A' },
  ])('does not see %j', (parts) => {
    expect(findingsOf(parts, { kubernetes: 31 })).toHaveLength(1);
    expect(findingsOf(parts, { kubernetes: 31, webhook: true })).toEqual([]);
  });
});

describe('a static pod', () => {
  it('may end, and may not refer to the API', () => {
    const { template } = workloadOf({
      container: 'envFrom: [{secretRef: {name: a}}]',
      pod: 'restartPolicy: Never, volumes: [{name: a, projected: {sources: [{configMap: {name: a}}]}}]',
    }).spec;
    const findings: Finding[] = [];
    const report = (found) => findings.push(found);
    checkStaticPod(template, Field.of(['spec', 'template'], report, { kubernetes: 34 }));
    expect(summary(findings)).toEqual([
      'static-pod-reference volumes[0].projected.sources[0].configMap',
      'static-pod-reference containers[0].envFrom[0].secretRef',
    ]);
  });
});

describe('an update of a StatefulSet', () => {
  function changed(spec: string): string[] {
    const stored = 'volumeClaimTemplates: [{spec: {resources: {requests: {storage: 1Gi}}}}]';
    const [next, old] = [spec, stored].map((text) =>
      workloadOf({ kind: 'StatefulSet', spec: text }),
    );
    const findings: Finding[] = [];
    validateWorkloadUpdate(next!, old!, { kubernetes: 34 }, (found) => findings.push(found));
    return summary(findings);
  }

  it('may spell out defaults and respell amounts', () => {
    const claim =
      '{spec: {volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}, status: {}}';
    expect(changed(`podManagementPolicy: OrderedReady, volumeClaimTemplates: [${claim}]`)).toEqual(
      [],
    );
  });

  it('may not resize a claim', () => {
    expect(
      changed('volumeClaimTemplates: [{spec: {resources: {requests: {storage: 2Gi}}}}]'),
    ).toEqual(['immutable-workload-field spec.volumeClaimTemplates']);
  });
});

it('spells the sum of the containers’ requests as they are written', () => {
  const [found] = findingsOf({
    container: 'resources: {requests: {memory: 2G}}',
    pod: 'resources: {requests: {memory: 1G}}',
  });
  expect(found!.message).toContain('together ask for 2G of "memory"');
});
