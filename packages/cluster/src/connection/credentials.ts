import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';
import { quote, valueAt } from '@yurt-toolkit/core/model';
import { ClusterError } from '../errors/errors.js';
import { oneLine, sentence } from '../errors/wording.js';
import type { Profile } from './kubeconfig.js';

export interface Access {
  readonly agent: Agent;
  readonly headers: OutgoingHttpHeaders;
  readonly auth: RequestOptions['auth'];
}

/** Asking the library costs file reads, and a process for a plugin whose token has no expiry. */
const reuseMilliseconds = 60_000;

/** Keeps a context's credentials fresh, and one pool of connections for its client certificate. */
export class Credentials {
  private config: KubeConfig;
  private access: Promise<Access> | undefined;
  private staleAt = 0;
  private certificate = '';
  /** The newest comes first. Older ones may still carry watches. */
  private readonly agents: Agent[] = [];

  constructor(private readonly profile: Profile) {
    this.config = profile.createConfig();
  }

  current(): Promise<Access> {
    if (this.access === undefined || Date.now() > this.staleAt) {
      this.staleAt = Infinity;
      this.access = this.obtain();
    }
    return this.access;
  }

  /** Forgets what the server refused. Requests that fail together renew once. */
  reject(refused: Promise<Access>): void {
    if (this.access !== refused) return;
    this.config = this.profile.createConfig();
    this.access = undefined;
  }

  /** When one connection has gone silent, those that waited beside it probably have too. */
  dropIdleConnections(): void {
    const idle = this.agents.flatMap((agent) => Object.values(agent.freeSockets).flat());
    for (const socket of idle) socket?.destroy();
  }

  close(): void {
    for (const agent of this.agents) agent.destroy();
  }

  private async obtain(): Promise<Access> {
    const options: RequestOptions = {};
    try {
      await this.config.applyToHTTPSOptions(options);
    } catch (error) {
      this.staleAt = 0;
      throw credentialError(error, this.profile.context);
    }
    this.staleAt = Date.now() + reuseMilliseconds;
    const headers = { ...(options.headers as OutgoingHttpHeaders | undefined) };
    // A token that was read from a file ends in a line break, which no header may hold.
    if (typeof headers.Authorization === 'string') {
      headers.Authorization = headers.Authorization.trim();
    }
    return { agent: this.agentFor(options), headers, auth: options.auth };
  }

  private agentFor(options: RequestOptions): Agent {
    const certificate = String(options.cert);
    const [newest] = this.agents;
    if (newest !== undefined && certificate === this.certificate) return newest;
    this.dropIdleConnections();
    this.certificate = certificate;
    const agent = Object.assign(options.agent as Agent, { keepAlive: true });
    this.agents.unshift(agent);
    return agent;
  }
}

function credentialError(error: unknown, context: string): ClusterError {
  return new ClusterError(
    'credential',
    `Cannot get credentials for the context ${quote(context)}: ${sentence(causeOf(error))} Sign in again, or correct the kubeconfig; "kubectl version" tries the same credentials.`,
  );
}

function causeOf(error: unknown): string {
  const path = valueAt(error, ['path']);
  if (typeof path === 'string') {
    const isProgram = valueAt(error, ['spawnargs']) !== undefined;
    const code = String(valueAt(error, ['code']));
    return `cannot ${isProgram ? 'run' : 'read'} ${oneLine(path)} (${code})`;
  }
  // These messages quote the plugin's output or the proxy's address, and either may hold a secret.
  if (error instanceof SyntaxError || error instanceof TypeError || !(error instanceof Error)) {
    return 'its plugin printed no ExecCredential, or a setting is malformed';
  }
  return oneLine(error.message) || 'its plugin failed';
}
