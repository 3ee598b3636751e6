import type { KubeConfig } from '@kubernetes/client-node';
import { quote, quoteSome, valueAt } from '@yurt-toolkit/core/model';
import { ClusterError } from '../errors/errors.js';
import { oneLine } from '../errors/wording.js';
import { type Endpoint, resolveEndpoint } from './endpoint.js';
import { type Kubeconfig, readKubeconfig } from './kubeconfig.js';
import { Section } from './kubeconfig-section.js';
import type { ConnectionOptions } from './options.js';
import { impersonation, resolveUser, type User } from './user.js';

export interface ProfileOptions extends ConnectionOptions {
  readonly namespace?: string | undefined;
  readonly env?: NodeJS.ProcessEnv | undefined;
}

/** What the kubeconfig and the flags come to: one server, one user and a namespace. */
export interface Profile {
  /** The context's name, for messages. With `--server` it is that address. */
  readonly context: string;
  readonly namespace: string;
  readonly inCluster: boolean;
  readonly endpoint: Endpoint;
  readonly user: User;
  readonly impersonation: Readonly<Record<string, readonly string[]>>;
}

interface Choice {
  readonly name: string;
  readonly namespace: string;
  readonly inCluster: boolean;
  readonly cluster: Section;
  readonly user: Section;
}

export async function loadProfile(options: ProfileOptions): Promise<Profile> {
  const env = options.env ?? process.env;
  const { name, namespace, inCluster, cluster, user } = await choose(options, env);
  const endpoint = resolveEndpoint(cluster, options, env);
  const hasTls = endpoint.server.protocol === 'https:';
  return {
    context: options.server ? endpoint.server.origin : name,
    namespace: options.namespace || namespace || 'default',
    inCluster,
    endpoint,
    // As with kubectl, no credential travels without TLS.
    user: hasTls ? resolveUser(user, options) : resolveUser(Section.empty, {}),
    impersonation: impersonation(user, options),
  };
}

async function choose(options: ConnectionOptions, env: NodeJS.ProcessEnv): Promise<Choice> {
  const config = readKubeconfig(options.kubeconfig, env);
  const name = options.context || config.currentContext;
  const context = name ? named(config.contexts, 'context', name) : Section.empty;
  const user = options.user
    ? named(config.users, 'user', options.user)
    : (config.users.get(context.text('user')) ?? Section.empty);
  const namespace = context.text('namespace');
  const clusterName = context.text('cluster');
  const cluster = config.clusters.get(clusterName);
  if (cluster || options.server) {
    return { name, namespace, inCluster: false, cluster: cluster ?? Section.empty, user };
  }
  // Whoever names a cluster, a user or a file does not mean the pod's own.
  if (env.KUBERNETES_SERVICE_HOST && !clusterName && !options.user && !options.kubeconfig) {
    const pod = await podChoice(env, options);
    return { ...pod, namespace: namespace || pod.namespace };
  }
  if (!name) throw noContextError(config, env);
  throw context.refusal('cluster', 'names none of its clusters. Correct it, or pass --server.');
}

async function podChoice(env: NodeJS.ProcessEnv, { token }: ConnectionOptions): Promise<Choice> {
  const { KUBERNETES_SERVICE_HOST: host = '', KUBERNETES_SERVICE_PORT: port = '443' } = env;
  const config = await newClientConfig();
  config.loadFromCluster();
  const cluster = {
    // The library reads the address from the process's own environment.
    server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
    'certificate-authority': config.getCurrentCluster()?.caFile,
  };
  const tokenFile = valueAt(config.getCurrentUser(), ['authProvider', 'config', 'tokenFile']);
  return {
    name: config.currentContext,
    namespace: env.POD_NAMESPACE || (config.contexts[0]?.namespace ?? '').trim(),
    inCluster: true,
    cluster: new Section(cluster, 'of the pod'),
    user: new Section(token ? {} : { tokenFile }, 'of the pod'),
  };
}

/** The library is slow to load, and offline commands must not pay for it. */
export async function newClientConfig(): Promise<KubeConfig> {
  const library = await import('@kubernetes/client-node/dist/config.js');
  return new library.KubeConfig();
}

function named(entries: Kubeconfig['users'], kind: 'context' | 'user', name: string): Section {
  const entry = entries.get(name);
  if (entry !== undefined) return entry;
  const message = `The kubeconfig has no ${kind} ${quote(name)}. ${howToChoose(entries, kind)}`;
  throw new ClusterError('kubeconfig', message);
}

function noContextError({ files, contexts }: Kubeconfig, env: NodeJS.ProcessEnv): ClusterError {
  const missing = env.KUBECONFIG
    ? `no file of KUBECONFIG exists (${oneLine(env.KUBECONFIG)})`
    : 'KUBECONFIG is not set and ~/.kube/config does not exist';
  return new ClusterError(
    'kubeconfig',
    files.length === 0
      ? `No kubeconfig found: ${missing}. Set KUBECONFIG, or pass --kubeconfig or --server.`
      : `The kubeconfig has no current context. ${howToChoose(contexts, 'context')}`,
  );
}

function howToChoose(entries: Kubeconfig['users'], flag: string): string {
  return entries.size > 0
    ? `Pass --${flag} with ${quoteSome([...entries.keys()], 'or')}.`
    : 'Choose another file with --kubeconfig.';
}
