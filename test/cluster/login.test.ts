import 'reflect-metadata';
import { KeyObject } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { X509CertificateGenerator } from '@peculiar/x509';
import { builtIn, type ClientOptions, connect } from '@yurt-toolkit/cluster';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { folderWith } from '../harness/plugin.js';
import { useCluster } from '../harness/use-cluster.js';

const signingAlgorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const base64 = (text: string) => Buffer.from(text).toString('base64');

/** Self-signed, so that the server trusts it exactly if it is in its file of authorities. */
async function identity(name: string, notAfter = new Date(Date.now() + 86_400_000)) {
  const keys = await crypto.subtle.generateKey(signingAlgorithm, true, ['sign', 'verify']);
  const notBefore = new Date('2000-01-01');
  const options = { name: `CN=${name}`, notBefore, notAfter, signingAlgorithm, keys };
  const certificate = await X509CertificateGenerator.createSelfSigned(options);
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return { cert: certificate.toString('pem'), key: key.toString() };
}

describe.skipIf(lacksCluster())('signing in', async () => {
  const [ann, expired] = [await identity('ann'), await identity('bob', new Date('2001-01-01'))];
  const authorities = join(tmpdir(), `yurt-authorities-${crypto.randomUUID()}.crt`);
  beforeAll(() => writeFileSync(authorities, `${ann.cert}\n${expired.cert}\n`));
  afterAll(() => rmSync(authorities));
  const cluster = useCluster({ apiServerFlags: [`--client-ca-file=${authorities}`] });

  /** Nobody here has a role, so the server's refusal says whom it took the caller for. */
  async function refusal(options: ClientOptions): Promise<string> {
    const client = await connect(options);
    onTestFinished(() => client.close());
    return client.list(builtIn.secrets, { namespace: client.namespace }).then(
      () => '',
      (error) => error.message,
    );
  }

  function refusalOf(user: object): Promise<string> {
    const kubeconfig = join(folderWith({ 'ann.crt': ann.cert, 'ann.key': ann.key }), 'config');
    cluster.writeKubeconfig(kubeconfig, user);
    return refusal({ kubeconfig });
  }

  const inline = ({ cert, key }: typeof ann) => ({
    'client-certificate-data': base64(cert),
    'client-key-data': base64(key),
  });

  it('takes a client certificate from the kubeconfig, or from files beside it', async () => {
    const files = { 'client-certificate': 'ann.crt', 'client-key': 'ann.key' };
    expect(await refusalOf(inline(ann))).toContain('User "ann" cannot list');
    expect(await refusalOf(files)).toContain('User "ann" cannot list');
  });

  it('says in one line that a certificate is refused, or does not fit its key', async () => {
    expect(await refusalOf(inline(expired))).toMatch(/^.*does not accept your credential.*$/);
    expect(await refusalOf(inline({ ...ann, key: expired.key }))).toMatch(
      /^.*certificate .* is unusable.*$/,
    );
  });

  it("uses a pod's ServiceAccount and namespace where there is no kubeconfig", async () => {
    const accounts = '/api/v1/namespaces/kube-public/serviceaccounts';
    await cluster.request('POST', accounts, { metadata: { name: 'robot' } });
    const { body } = await cluster.request('POST', `${accounts}/robot/token`, { spec: {} });
    const mount = 'var/run/secrets/kubernetes.io/serviceaccount';
    const root = folderWith({
      [`${mount}/token`]: body.status.token,
      [`${mount}/ca.crt`]: readFileSync(cluster.caFile),
      [`${mount}/namespace`]: 'kube-public',
    });
    // Only the root of the file system is moved: a test cannot mount anything at the real one.
    const load = KubeConfig.prototype.loadFromCluster;
    const moved = vi.spyOn(KubeConfig.prototype, 'loadFromCluster');
    moved.mockImplementation(function (this: KubeConfig) {
      load.call(this, root);
    });
    onTestFinished(() => moved.mockRestore());
    const { hostname, port } = new URL(cluster.url);
    const env = {
      KUBECONFIG: join(root, 'missing'),
      KUBERNETES_SERVICE_HOST: hostname,
      KUBERNETES_SERVICE_PORT: port,
    };
    expect(await refusal({ env })).toMatch(
      /User "system:serviceaccount:kube-public:robot" cannot list.*namespace "kube-public"/,
    );
  });
});
