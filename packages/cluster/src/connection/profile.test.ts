import { delimiter } from 'node:path';
import { describe, expect, it } from 'vitest';
import { networkError, timeoutError } from '../errors/network.js';
import { messageOf, withoutFlags } from '../errors/wording.js';
import { kubeconfigFor, writeKubeconfig } from '../testing/faulty-server.js';
import { loadProfile } from './profile.js';
import { proxyFromEnvironment } from './proxy.js';

describe('loading a kubeconfig', () => {
  const listOf = (...files: string[]) => ({ KUBECONFIG: files.join(delimiter) });

  it('merges a list as kubectl does: the first wins, and missing or empty files are skipped', async () => {
    const env = listOf(
      'missing',
      writeKubeconfig(''),
      writeKubeconfig(kubeconfigFor('https://127.0.0.1:1', 'a', 'team')),
      writeKubeconfig(kubeconfigFor('https://127.0.0.1:2', 'a')),
      writeKubeconfig(kubeconfigFor('https://127.0.0.1:3', 'b')),
    );
    const current = await loadProfile({ env });
    expect([current.endpoint.server.port, current.namespace]).toEqual(['1', 'team']);
    const chosen = await loadProfile({ env, context: 'b' });
    expect([chosen.endpoint.server.port, chosen.namespace]).toEqual(['3', 'default']);
    expect((await loadProfile({ env, namespace: 'other' })).namespace).toBe('other');
  });

  it('takes an empty flag, as from an unset variable, for an absent one', async () => {
    const kubeconfig = writeKubeconfig({
      ...kubeconfigFor('https://127.0.0.1:1', 'edge'),
      contexts: [{ name: 'edge', context: { cluster: 'edge', user: 'admin', namespace: 'team' } }],
      users: [{ name: 'admin', user: { as: 'viewer' } }],
    });
    const profile = await loadProfile({ kubeconfig, context: '', namespace: '', as: '' });
    expect([profile.context, profile.namespace]).toEqual(['edge', 'team']);
    expect(profile.impersonation).toEqual({ 'impersonate-user': ['viewer'] });
  });

  it('has no server to fall back on', async () => {
    await expect(loadProfile({ env: listOf('missing') })).rejects.toThrow(/^No kubeconfig found/);
    await expect(loadProfile({ kubeconfig: 'missing' })).rejects.toThrow(/cannot be read/);
    await expect(loadProfile({ kubeconfig: writeKubeconfig('') })).rejects.toThrow(
      /no current context/,
    );
  });

  it('has advice for a program without flags', async () => {
    const valid = kubeconfigFor('https://127.0.0.1:1', 'a');
    const configs = [
      ...['', '[', { ...valid, 'current-context': '' }, { ...valid, 'current-context': 'b' }],
      { ...valid, clusters: [] },
      {
        ...valid,
        contexts: [{ name: 'a', context: { cluster: 'a', user: 'u' } }],
        users: [{ name: 'u', user: { 'as-groups': ['g'] } }],
      },
    ];
    const failures = ['missing', ...configs.map((one) => writeKubeconfig(one))].map((file) =>
      loadProfile({ env: listOf(file) }).then(() => '', messageOf),
    );
    const ofNetwork = [networkError({ code: 'ECONNREFUSED' }, 'a'), timeoutError('a', 1000)];
    for (const message of [...(await Promise.all(failures)), ...ofNetwork.map(messageOf)]) {
      expect(withoutFlags(message)).toMatch(/\. [A-Z].+\.$/);
      expect(withoutFlags(message)).not.toContain('--');
    }
  });

  it("uses a pod's own address where there is no file", async () => {
    const env = { ...listOf('missing'), KUBERNETES_SERVICE_HOST: '127.0.0.1' };
    const profile = await loadProfile({ env: { ...env, KUBERNETES_SERVICE_PORT: '6443' } });
    expect([profile.inCluster, profile.endpoint.server.origin]).toEqual([
      true,
      'https://127.0.0.1:6443',
    ]);
  });

  it('lists the contexts when the chosen one is unknown', async () => {
    const kubeconfig = writeKubeconfig(kubeconfigFor('https://127.0.0.1:1', 'edge'));
    await expect(loadProfile({ kubeconfig, context: 'egde' })).rejects.toThrow(
      'The kubeconfig has no context "egde". Pass --context with "edge".',
    );
  });

  it("takes the pod's cluster only if nothing names another", async () => {
    const pod = { KUBERNETES_SERVICE_HOST: '127.0.0.1', POD_NAMESPACE: 'pod' };
    const withContext = (context: object) => ({
      ...pod,
      ...listOf(writeKubeconfig({ 'current-context': 'a', contexts: [{ name: 'a', context }] })),
    });
    expect(await loadProfile({ env: withContext({}) })).toMatchObject({
      inCluster: true,
      namespace: 'pod',
    });
    expect((await loadProfile({ env: withContext({ namespace: 'team' }) })).namespace).toBe('team');
    await expect(loadProfile({ env: withContext({ cluster: 'gone' }) })).rejects.toThrow(
      'contexts[0].context.cluster names none of its clusters',
    );
    const elsewhere = await loadProfile({ env: withContext({}), server: 'https://127.0.0.1:1' });
    expect(elsewhere).toMatchObject({ inCluster: false, user: { tokenFile: '' } });
  });

  it('sends no credential without TLS, but still impersonates', async () => {
    const env = listOf('missing');
    const profile = await loadProfile({ env, server: 'http://127.0.0.1:1', token: 'a', as: 'ann' });
    expect(profile.user.token).toBe('');
    expect(profile.impersonation).toEqual({ 'impersonate-user': ['ann'] });
  });

  it('gives the line of a syntax error without showing it', async () => {
    const kubeconfig = writeKubeconfig('users:\n- user:\n    token: hunter2\n   name: [x\n');
    const message = await loadProfile({ kubeconfig }).catch((error) => error.message);
    expect(message).toContain('is not YAML at line 4');
    expect(message).not.toContain('hunter2');
  });
});

describe('proxies from the environment', () => {
  it.each([
    ['https://api.example:6443', '', true],
    ['https://api.example:6443', 'other.example, .example', false],
    ['https://api.example:6443', 'api.example:6443', false],
    ['https://api.example:6443', 'i.example', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '198.51.100.0/24,nonsense/x', true],
    ['https://127.0.0.1:6443', '', false],
    ['https://[::1]:6443', '', false],
    ['http://api.example', '', false],
  ])('%s with NO_PROXY=%j: %s', (server, NO_PROXY, proxied) => {
    const env = { https_proxy: 'proxy.example:3128', NO_PROXY };
    const expected = proxied ? 'http://proxy.example:3128' : undefined;
    expect(proxyFromEnvironment(new URL(server), env)).toBe(expected);
  });

  it('reads the lowercase variable where the uppercase one is empty', () => {
    const server = new URL('https://api.example');
    const env = { HTTPS_PROXY: '', https_proxy: 'proxy.example:3128', NO_PROXY: '' };
    expect(proxyFromEnvironment(server, env)).toBe('http://proxy.example:3128');
    expect(proxyFromEnvironment(server, { ...env, no_proxy: '.example' })).toBeUndefined();
  });
});
