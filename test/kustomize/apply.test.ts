import { withValue } from '@yurt-toolkit/core/kubernetes';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { describe, expect, it } from 'vitest';
import { namespace } from '../cluster/objects.js';
import { Session, succeeded } from '../cluster/session.js';
import { lacksCluster } from '../harness/binaries.js';
import { flux, set } from './deployer-cases/files.js';
import { base, lacksKustomize, memory, TestRepository } from './repository.js';

describe.skipIf(lacksKustomize() || lacksCluster())('-k against a cluster', () => {
  const session = new Session(() => [namespace('shops')], { crds: true });

  function run(repository: TestRepository, command: string) {
    const target = ['-k', 'overlays/production', '--kubeconfig', session.cluster.kubeconfig];
    return repository.run([...command.split(' '), ...target]);
  }

  it('writes nothing if a patch is at fault, and names its line', async () => {
    const repository = TestRepository.example().replace(memory, '256Mi', '256MB');
    const { status, stderr } = await run(repository, 'apply');
    expect(stderr).toContain(`${repository.at(memory, '256MB')}:`);
    expect(status).toBe(1);
    expect(await session.get('nodepool/turin')).toBeUndefined();
  });

  it('applies what kustomize builds, and then finds no difference', async () => {
    const repository = TestRepository.example();
    succeeded(await run(repository, 'apply'));
    const set = await session.get('yurtappset/checkout -n shops');
    expect(JSON.stringify(set.spec)).toContain('256Mi');
    expect(succeeded(await run(repository, 'diff')).stdout).toBe('');
    succeeded(await run(repository, 'validate --cluster'));
    repository.replace(base, '2.4.0', '2.4.2');
    expect((await run(repository, 'diff')).stdout).toContain('2 pools restart');
  });

  it('reports a null for Flux exactly where server-side apply refuses it', async () => {
    const template = 'spec.workload.workloadTemplate.deploymentTemplate';
    const fields = [
      'metadata.labels',
      'metadata.finalizers',
      'spec.pools',
      'spec.revisionHistoryLimit',
      'spec.nodepoolSelector',
      'spec.nodepoolSelector.matchLabels',
      'spec.nodepoolSelector.matchLabels.site',
      'spec.nodepoolSelector.matchExpressions',
      'spec.workload.workloadTweaks',
      'spec.workload.workloadTweaks.0.pools',
      'spec.workload.workloadTweaks.0.tweaks.replicas',
      'spec.workload.workloadTweaks.0.tweaks.patches',
      'spec.workload.workloadTemplate.statefulSetTemplate',
      `${template}.metadata`,
      `${template}.spec.replicas`,
      `${template}.spec.template.spec.volumes`,
      'status.conditions',
    ];
    const whole =
      readDocument(`${set}    workloadTweaks: [{ pools: [porto], tweaks: { replicas: 1 } }]
  nodepoolSelector: { matchLabels: { a: b } }
status: {}`).value;
    const repository = new TestRepository({ 'sync.yaml': flux() });
    const refused = [];
    for (const [index, field] of fields.entries()) {
      const path = field.split('.').map((step) => (step === '0' ? 0 : step));
      const named = withValue(whole, ['metadata', 'name'], `web${index}`);
      const object = withValue(named, path, null);
      repository.write(`apps/${field}.yaml`, JSON.stringify(object));
      const url = `/apis/apps.openyurt.io/v1beta1/namespaces/shops/yurtappsets/web${index}?fieldManager=flux&dryRun=All`;
      const answer = await session.cluster.request(
        'PATCH',
        url,
        object,
        'application/apply-patch+yaml',
      );
      if (answer.status >= 400) refused.push(`apps/${field}.yaml`);
    }
    const found = (await repository.findings()).filter(({ rule }) => rule === 'null-field');
    expect(refused).toContain('apps/spec.pools.yaml');
    expect(found.map(({ file }) => file).sort()).toEqual(refused.sort());
  });

  it('shows what the server refuses in the file that set it', async () => {
    const service = 'base/service.yaml';
    const repository = TestRepository.example().replace(service, 'port: 80', 'port: 80000');
    const { status, stderr } = await run(repository, 'apply --dry-run=server');
    expect(stderr).toContain(`${repository.at(service, '80000')}:`);
    expect(status).toBe(1);
  });
});
