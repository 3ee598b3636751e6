import { describe, expect, it } from 'vitest';
import { namespace } from '../cluster/objects.js';
import { Session, succeeded } from '../cluster/session.js';
import { lacksCluster } from '../harness/binaries.js';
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

  it('shows what the server refuses in the file that set it', async () => {
    const service = 'base/service.yaml';
    const repository = TestRepository.example().replace(service, 'port: 80', 'port: 80000');
    const { status, stderr } = await run(repository, 'apply --dry-run=server');
    expect(stderr).toContain(`${repository.at(service, '80000')}:`);
    expect(status).toBe(1);
  });
});
