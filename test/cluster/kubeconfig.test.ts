import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect as dial, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { type ClientOptions, connect } from '@yurt-toolkit/cluster';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { lacksCluster } from '../harness/binaries.js';
import { folderWith, pluginFile, yurt } from '../harness/plugin.js';
import { run } from '../harness/process.js';
import { useCluster } from '../harness/use-cluster.js';

const namespace = 'kubeconfigs';
const reviews = {
  apiVersion: 'authentication.k8s.io/v1',
  kind: 'SelfSubjectReview',
  plural: 'selfsubjectreviews',
  namespaced: false,
};

/** What differs from a kubeconfig that signs in as the administrator. */
interface Setting {
  user?: object;
  cluster?: object;
  files?: Record<string, string>;
  flags?: ClientOptions;
}

describe.skipIf(lacksCluster())('a kubeconfig, beside kubectl', () => {
  const cluster = useCluster();
  const tokens = { admin: '', ann: '', bob: '' };
  const account = (name: string) => `system:serviceaccount:${namespace}:${name}`;

  beforeAll(async () => {
    await cluster.request('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
    const accounts = `/api/v1/namespaces/${namespace}/serviceaccounts`;
    tokens.admin = cluster.token;
    for (const name of ['ann', 'bob'] as const) {
      await cluster.request('POST', accounts, { metadata: { name } });
      const { body } = await cluster.request('POST', `${accounts}/${name}/token`, { spec: {} });
      tokens[name] = body.status.token;
    }
  });

  function kubeconfigWith({ user, cluster: server, files }: Setting): string {
    const folder = folderWith({ 'ca.crt': readFileSync(cluster.caFile), ...files });
    const entry = { server: cluster.url, 'certificate-authority': 'ca.crt', ...server };
    const config = {
      'current-context': 'main',
      contexts: [{ name: 'main', context: { cluster: 'main', user: 'main' } }],
      clusters: [{ name: 'main', cluster: entry }],
      users: [
        { name: 'main', user: user ?? { token: tokens.admin } },
        { name: 'bob', user: { token: tokens.bob } },
      ],
    };
    writeFileSync(join(folder, 'config'), JSON.stringify(config));
    return join(folder, 'config');
  }

  function asFlags(options: ClientOptions): string[] {
    return Object.entries(options).flatMap(([name, values]) => {
      const flag = name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      return [values].flat().map((value) => `--${flag}=${value}`);
    });
  }

  function kubectlWhoAmI(KUBECONFIG: string, flags: ClientOptions = {}) {
    const path = `/apis/${reviews.apiVersion}/${reviews.plural}`;
    const args = ['create', '--raw', path, '-f', '-', ...asFlags(flags)];
    return run(cluster.binaries.kubectl, args, { env: { KUBECONFIG }, input: '{}' });
  }

  async function whoAmI(KUBECONFIG: string, flags: ClientOptions = {}) {
    const client = await connect({ env: { KUBECONFIG }, retries: 0, ...flags });
    onTestFinished(() => client.close());
    const { apiVersion, kind } = reviews;
    const review = await client.create(reviews, { apiVersion, kind, metadata: { name: 'me' } });
    return Reflect.get(review.status as object, 'userInfo');
  }

  /** Who the server takes us for, which must be who it takes kubectl for. */
  async function agreedUser(kubeconfig: string, flags?: ClientOptions) {
    const theirs = await kubectlWhoAmI(kubeconfig, flags);
    expect(theirs.status, theirs.stderr).toBe(0);
    const ours = await whoAmI(kubeconfig, flags);
    expect(ours).toEqual(JSON.parse(theirs.stdout).status.userInfo);
    return ours;
  }

  /** A plugin that runs `script` and then prints a token. */
  const plugin = (token: string, script = '', more = {}) => ({
    apiVersion: 'client.authentication.k8s.io/v1',
    interactiveMode: 'IfAvailable',
    command: process.execPath,
    args: [
      '-e',
      `let token = '${token}'; const request = JSON.parse(process.env.KUBERNETES_EXEC_INFO); ${script};
       console.log(JSON.stringify({ ...request, status: { token } }));`,
    ],
    ...more,
  });

  const oidc = (token: string) => ({
    name: 'oidc',
    config: { 'idp-issuer-url': cluster.url, 'client-id': 'yurt', 'id-token': token },
  });

  it('impersonates with groups, a UID and extras, and lets each flag replace one', async () => {
    const extra = { 'example.com/(site) 100%': ['porto', 'évora'] };
    const kubeconfig = kubeconfigWith({
      user: {
        token: tokens.admin,
        as: 'josé',
        'as-uid': '7',
        'as-groups': ['a, b', 'c'],
        'as-user-extra': extra,
      },
    });
    const groups = ['a, b', 'c', 'system:authenticated'];
    expect(await agreedUser(kubeconfig)).toEqual({ username: 'josé', uid: '7', groups, extra });
    expect(await agreedUser(kubeconfig, { as: 'eve' })).toMatchObject({ username: 'eve', groups });
    expect(await agreedUser(kubeconfig, { asGroup: ['d'], asUid: '8' })).toMatchObject({
      uid: '8',
      groups: ['d', 'system:authenticated'],
    });
  });

  const files = () => ({ token: `${tokens.ann}\n` });
  const wrongName = { 'tls-server-name': 'wrong.example' };
  it.each<[string, string, () => Setting]>([
    [
      'tokenFile beside token',
      'ann',
      () => ({ user: { token: tokens.bob, tokenFile: 'token' }, files: files() }),
    ],
    [
      'a missing tokenFile beside token',
      'bob',
      () => ({ user: { token: tokens.bob, tokenFile: 'gone' } }),
    ],
    [
      '--token beside tokenFile',
      'ann',
      () => ({ user: { tokenFile: 'token' }, files: files(), flags: { token: tokens.bob } }),
    ],
    ['--token beside token', 'ann', () => ({ flags: { token: tokens.ann } })],
    [
      '--token beside a plugin',
      'ann',
      () => ({ user: { exec: plugin('', 'process.exit(1)') }, flags: { token: tokens.ann } }),
    ],
    ['--user', 'bob', () => ({ flags: { user: 'bob' } })],
    [
      "a plugin's variables",
      'ann',
      () => ({
        user: {
          exec: plugin('', 'token = process.env.T', { env: [{ name: 'T', value: tokens.ann }] }),
        },
      }),
    ],
    ['an oidc token', 'ann', () => ({ user: { 'auth-provider': oidc(tokens.ann) } })],
    [
      'a token beside oidc',
      'bob',
      () => ({ user: { token: tokens.bob, 'auth-provider': oidc(tokens.ann) } }),
    ],
    [
      'tls-server-name',
      'bob',
      () => ({ cluster: { 'tls-server-name': 'kubernetes.default' }, flags: { user: 'bob' } }),
    ],
    [
      'an address as tls-server-name',
      'bob',
      () => ({ cluster: { 'tls-server-name': '10.0.0.1' }, flags: { user: 'bob' } }),
    ],
    [
      '--server, which drops tls-server-name',
      'bob',
      () => ({ cluster: wrongName, flags: { user: 'bob', server: cluster.url } }),
    ],
    [
      '--insecure-skip-tls-verify beside an authority',
      'bob',
      () => ({ cluster: wrongName, flags: { user: 'bob', insecureSkipTlsVerify: true } }),
    ],
    [
      '--certificate-authority beside insecure-skip-tls-verify',
      'bob',
      () => ({
        cluster: { 'insecure-skip-tls-verify': true },
        flags: { user: 'bob', certificateAuthority: cluster.caFile },
      }),
    ],
  ])('%s signs in as %s', async (_, name, setting) => {
    const { username } = await agreedUser(kubeconfigWith(setting()), setting().flags);
    expect(username).toBe(account(name));
  });

  const expired = `a.${Buffer.from('{"exp":1,"sub":"hunter2"}').toString('base64url')}.hunter2`;
  it.each<[string, () => Setting]>([
    ['need a user to impersonate', () => ({ user: { token: tokens.admin, 'as-groups': ['a'] } })],
    [
      'users[0].user.as-groups must be a list',
      () => ({ user: { as: 'a', 'as-groups': 'hunter2' } }),
    ],
    [
      'cannot be used with a token',
      () => ({ user: { token: 'hunter2', username: 'a', password: 'hunter2' } }),
    ],
    ['holds a line break', () => ({ user: { token: 'hunter2\nhunter2' } })],
    ['cannot read', () => ({ user: { tokenFile: 'gone' } })],
    [
      'client-key or client-key-data is needed',
      () => ({ user: { 'client-certificate': 'ca.crt' } }),
    ],
    [
      'Use gke-gcloud-auth-plugin',
      () => ({ user: { 'auth-provider': { name: 'gcp', config: { 'access-token': 'hunter2' } } } }),
    ],
    ['"oidc" has expired', () => ({ user: { 'auth-provider': oidc(expired) } })],
    [
      'stdin is not a terminal',
      () => ({ user: { exec: plugin('hunter2', '', { interactiveMode: 'Always' }) } }),
    ],
    [
      '(ENOENT). Ask for it.',
      () => ({ user: { exec: plugin('', '', { command: './gone', installHint: 'Ask for it.' }) } }),
    ],
    [
      'insecure-skip-tls-verify cannot be set together',
      () => ({ cluster: { 'insecure-skip-tls-verify': true } }),
    ],
    [
      'proxy-url must be an address',
      () => ({ cluster: { 'proxy-url': 'ftp://a:hunter2@127.0.0.1' } }),
    ],
    ['is not trusted', () => ({ cluster: wrongName })],
    ['is not trusted', () => ({ cluster: { 'tls-server-name': '127.0.0.2' } })],
    ['has no user "rob". Pass --user with "main" or "bob"', () => ({ flags: { user: 'rob' } })],
  ])('refuses what kubectl refuses: %s', async (words, setting) => {
    const [kubeconfig, { flags }] = [kubeconfigWith(setting()), setting()];
    expect((await kubectlWhoAmI(kubeconfig, flags)).status).toBe(1);
    const message = await whoAmI(kubeconfig, flags).catch((error) => error.message);
    expect(message).toContain(words);
    expect(message).not.toMatch(/hunter2|\n/);
  });

  it('merges files by name, with each path relative to its own file', async () => {
    const users = '---\nusers:\n- name: main\n  user: {tokenFile: token}\n';
    const folder = folderWith({ ...files(), config: Buffer.from(`\uFEFF${users}`, 'utf16le') });
    const list = [join(folder, 'gone'), join(folder, 'config'), kubeconfigWith({})];
    expect((await agreedUser(list.join(delimiter))).username).toBe(account('ann'));
  });

  it('needs no kubeconfig with --server', async () => {
    const flags = { server: cluster.url, certificateAuthority: cluster.caFile, token: tokens.ann };
    expect((await agreedUser(join(folderWith(), 'gone'), flags)).username).toBe(account('ann'));
  });

  it('tells a plugin of the cluster what kubectl tells it', async () => {
    const log = join(folderWith(), 'requests');
    const record = `fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(request) + '\\n')`;
    const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { site: 'lyon' } }];
    await agreedUser(
      kubeconfigWith({
        user: { exec: plugin(tokens.ann, record, { provideClusterInfo: true }) },
        cluster: { 'tls-server-name': 'kubernetes', 'disable-compression': true, extensions },
      }),
    );
    const [theirs, ours] = readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(ours).toEqual(theirs);
    expect(ours.spec.cluster.config).toEqual({ site: 'lyon' });
  });

  it('goes through a SOCKS proxy, which resolves the name', async () => {
    const port = Number(new URL(cluster.url).port);
    const asked: string[] = [];
    const proxy = createServer(async (socket) => {
      socket.on('error', () => socket.destroy());
      await once(socket, 'data');
      socket.write(Buffer.from([5, 0]));
      const [request] = await once(socket, 'data');
      asked.push(
        request[3] === 3 ? request.subarray(5, -2).toString() : request.subarray(4, 8).join('.'),
      );
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      socket.pipe(dial(port, '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    const through = { 'proxy-url': `socks5://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
    const named = {
      ...through,
      server: `https://localhost:${port}`,
      'tls-server-name': 'kubernetes',
    };
    await agreedUser(kubeconfigWith({ cluster: named }));
    await agreedUser(kubeconfigWith({ cluster: through }));
    expect(asked).toEqual(['localhost', 'localhost', '127.0.0.1', '127.0.0.1']);
    // The certificate is for 127.0.0.1, which is also the proxy's address.
    const other = kubeconfigWith({ cluster: { ...through, server: `https://127.0.0.2:${port}` } });
    await expect(whoAmI(other)).rejects.toThrow('is not trusted');
  });

  const manifest = { 'map.yaml': '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"}}' };
  const applyDryRun = ['apply', '--dry-run=server', '-f', 'map.yaml', '-n', namespace];

  it('takes the flags on the command line', async () => {
    const options = { cwd: folderWith(manifest), env: { KUBECONFIG: 'gone' } };
    const flags = [
      '-s',
      cluster.url,
      '--insecure-skip-tls-verify',
      '--token',
      tokens.admin,
      '--as=josé',
    ];
    const refused = await yurt([...applyDryRun, ...flags], options);
    expect(refused.stderr + refused.stdout).toContain('User "josé" cannot');
    const groups = ['--as-group', 'system:masters', '--as-group', 'other'];
    expect((await yurt([...applyDryRun, ...flags, ...groups], options)).stdout).toContain(
      'created',
    );
  });

  it('gives the flags to run-controller', async () => {
    const flags = ['--server', cluster.url, '--certificate-authority', cluster.caFile];
    const quiet = ['--health-probe-addr=0', '--metrics-addr=0', '--token=hunter2'];
    const { stdout, stderr } = await yurt(['run-controller', ...flags, ...quiet], {
      env: { KUBECONFIG: 'gone' },
    });
    expect(stderr).toContain(`${cluster.url} does not accept your credential`);
    expect(stdout + stderr).not.toContain('hunter2');
  });

  it("shows a plugin's stderr, and gives it more time than a request", async () => {
    const slow = `console.error('Enter the code 1234'); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500)`;
    const env = { KUBECONFIG: kubeconfigWith({ user: { exec: plugin(tokens.admin, slow) } }) };
    const outcome = await yurt([...applyDryRun, '--request-timeout=2s'], {
      cwd: folderWith(manifest),
      env,
    });
    expect(outcome.status, outcome.stderr).toBe(0);
    expect(outcome.stderr.match(/Enter the code 1234/g)).toHaveLength(1);
  });

  // Other systems' `script` takes other flags.
  it.runIf(process.platform === 'linux')('lets a plugin read the terminal', async () => {
    const ask = `const typed = Buffer.alloc(99); fs.readSync(0, typed);
      if (!request.spec.interactive || !typed.includes('1234')) process.exit(1)`;
    const exec = plugin(tokens.admin, ask, { interactiveMode: 'Always' });
    const env = {
      KUBECONFIG: kubeconfigWith({ user: { exec } }),
      NODE: process.execPath,
      YURT: pluginFile,
    };
    const command = `"$NODE" "$YURT" ${applyDryRun.join(' ')}`;
    const options = { cwd: folderWith(manifest), env, input: '1234\n' };
    expect((await run('script', ['-qec', command, '/dev/null'], options)).stdout).toContain(
      'created',
    );
  });
});

describe('connection flags with no cluster', () => {
  it.each([
    [['validate', 'examples', '--token', 'hunter2'], '--token has no effect offline'],
    [['render', 'examples', '--as-group', 'a'], '--as-group has no effect offline'],
    [['status', '--password=hunter2'], "unknown option '--password'"],
  ])('refuses %j, and shows no value', async (args, words) => {
    const { status, stderr } = await yurt(args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
    expect(stderr).not.toContain('hunter2');
  });
});
