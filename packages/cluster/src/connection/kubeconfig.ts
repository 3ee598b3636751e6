import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';
import { isList, isObject, quote, quoteSome, valueAt } from '@yurt-toolkit/core/model';
import { readDocument } from '@yurt-toolkit/core/yaml';
import { listAt, textAt } from '../api/read.js';
import { ClusterError } from '../errors/errors.js';
import { oneLine } from '../errors/wording.js';
import { proxyFromEnvironment } from './proxy.js';

export interface KubeconfigOptions {
  /** One file. By default the files of `KUBECONFIG`, else `~/.kube/config`, else the pod's own. */
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
  readonly namespace?: string | undefined;
  /** The user to impersonate. */
  readonly as?: string | undefined;
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** One context of a kubeconfig, resolved. */
export interface Profile {
  readonly context: string;
  readonly server: URL;
  readonly namespace: string;
  readonly inCluster: boolean;
  /** Each has a cache of credentials of its own. */
  createConfig(): KubeConfig;
}

export async function loadProfile(options: KubeconfigOptions): Promise<Profile> {
  // The library is slow to load, and offline commands must not pay for it.
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const env = options.env ?? process.env;
  const files = findFiles(options.kubeconfig, env);
  const configs = files.map((file) => loadFile(new KubeConfig(), file));
  const inCluster = files.length === 0;
  if (inCluster) configs.push(loadInCluster(new KubeConfig(), env));

  const context = chooseContext(configs, options.context);
  const found = firstNamed(configs, 'clusters', context.cluster);
  if (found === undefined || !/^https?:\/\//.test(found.server) || !URL.canParse(found.server)) {
    throw kubeconfigError(
      `The context ${quote(context.name)} names no cluster with a server such as https://HOST:PORT. Correct it with "kubectl config set-cluster".`,
    );
  }
  const server = new URL(found.server);
  const isPlain = server.protocol === 'http:';
  const cluster: Cluster = {
    ...found,
    skipTLSVerify: found.skipTLSVerify || isPlain,
    proxyUrl: found.proxyUrl ?? proxyFromEnvironment(server, env),
  };
  // As with kubectl, no credential travels without TLS.
  const named = isPlain ? undefined : firstNamed(configs, 'users', context.user);
  const user: User = {
    name: 'anonymous',
    ...named,
    impersonateUser: options.as || named?.impersonateUser,
  };
  return {
    context: context.name,
    server,
    namespace: options.namespace || context.namespace || 'default',
    inCluster,
    createConfig() {
      const config = new KubeConfig();
      config.loadFromClusterAndUser(cluster, user);
      return config;
    },
  };
}

function findFiles(explicit: string | undefined, env: NodeJS.ProcessEnv): string[] {
  if (explicit) return [explicit];
  const listed = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : undefined;
  return (listed ?? [join(homedir(), '.kube', 'config')]).filter((file) => existsSync(file));
}

function loadFile(config: KubeConfig, file: string): KubeConfig {
  try {
    config.loadFromFile(file, { onInvalidEntry: 'filter' });
  } catch (error) {
    // An empty file is legal, though the library trips over it.
    if (error instanceof TypeError) return config;
    // The YAML parser's message shows the lines around the fault, and those may hold credentials.
    const line = valueAt(error, ['mark', 'line']);
    const code = valueAt(error, ['code']);
    const where = typeof line === 'number' ? ` at line ${line + 1}` : '';
    const cause = typeof code === 'string' ? `cannot be read (${code})` : `is not YAML${where}`;
    throw kubeconfigError(
      `The kubeconfig ${oneLine(file)} ${cause}. Correct it, or choose another with --kubeconfig.`,
    );
  }
  for (const user of config.users) prepareExecPlugin(user.exec, dirname(file));
  config.users = withTokenFiles(config.users, file);
  return config;
}

/** The library overlooks a user's `tokenFile`, though it can follow one as an auth provider. */
function withTokenFiles(users: readonly User[], file: string): User[] {
  const text = readFileSync(file, 'utf8');
  const written = text.includes('tokenFile') ? listAt(readDocument(text).value, ['users']) : [];
  return users.map((user) => {
    const entry = written.find((candidate) => textAt(candidate, ['name']) === user.name);
    const path = textAt(entry, ['user', 'tokenFile']);
    if (!path) return user;
    const config = { tokenFile: resolve(dirname(file), path) };
    return { ...user, token: undefined, authProvider: { name: 'tokenFile', config } };
  });
}

/** Gives a credential plugin what kubectl gives it, and the library does not. */
function prepareExecPlugin(exec: unknown, folder: string): void {
  if (!isObject(exec)) return;
  if (typeof exec.command === 'string' && /[\\/]/.test(exec.command)) {
    exec.command = resolve(folder, exec.command);
  }
  const info = {
    apiVersion: exec.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive: false },
  };
  const given = isList(exec.env) ? exec.env : [];
  exec.env = [...given, { name: 'KUBERNETES_EXEC_INFO', value: JSON.stringify(info) }];
  exec.args ??= [];
}

function loadInCluster(config: KubeConfig, env: NodeJS.ProcessEnv): KubeConfig {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = env;
  if (!host) {
    const where = env.KUBECONFIG
      ? `no file of KUBECONFIG exists (${oneLine(env.KUBECONFIG)})`
      : 'KUBECONFIG is not set and ~/.kube/config does not exist';
    throw kubeconfigError(`No kubeconfig found: ${where}. Set KUBECONFIG, or pass --kubeconfig.`);
  }
  config.loadFromCluster();
  // The library reads the address from the process's own environment.
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  config.clusters = config.clusters.map((cluster) => ({ ...cluster, server }));
  return config;
}

function chooseContext(configs: readonly KubeConfig[], chosen?: string): KubeConfig['contexts'][0] {
  const name = chosen || configs.find((config) => config.currentContext)?.currentContext;
  const context = firstNamed(configs, 'contexts', name);
  if (context !== undefined) return context;
  const names = configs.flatMap((config) => config.contexts.map((entry) => entry.name));
  const cause = name ? `has no context ${quote(name)}` : 'has no current context';
  const step =
    names.length > 0
      ? `Pass --context with ${quoteSome(names, 'or')}.`
      : 'Choose another file with --kubeconfig.';
  throw kubeconfigError(`The kubeconfig ${cause}. ${step}`);
}

/** In kubectl's merge the first file to use a name wins. The library's own merge throws. */
function firstNamed<List extends 'clusters' | 'users' | 'contexts'>(
  configs: readonly KubeConfig[],
  list: List,
  name: string | undefined,
): KubeConfig[List][number] | undefined {
  return configs
    .flatMap((config): KubeConfig[List][number][] => config[list])
    .find((entry) => entry.name === name);
}

function kubeconfigError(message: string): ClusterError {
  return new ClusterError('kubeconfig', message);
}
