import { type Agent, validateHeaderValue } from 'node:http';
import type { RequestOptions } from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, createSecureContext, type SecureContext } from 'node:tls';
import { quote, valueAt } from '@yurt-toolkit/core/model';
import { ClusterError } from '../errors/errors.js';
import { oneLine, sentence } from '../errors/wording.js';
import { authorization } from './authorization.js';
import type { Endpoint } from './endpoint.js';
import { type ExecCredential, runExecPlugin } from './exec-plugin.js';
import { newClientConfig, type Profile } from './profile.js';

/** The options of a request that say who sends it, and over which connections. */
export interface Access {
  readonly route: Pick<RequestOptions, 'agent' | 'checkServerIdentity'>;
  readonly headers: Readonly<Record<string, string[]>>;
  readonly tlsContext: () => SecureContext;
}

/** Files of tokens and certificates are read again this often, since they may be renewed. */
const rereadMilliseconds = 60_000;

/** Keeps a context's credentials fresh, and one pool of connections for its certificates. */
export class Credentials {
  private access: Promise<Access> | undefined;
  private staleAt = 0;
  private certificates = '';
  /** The newest comes first. Older ones may still carry watches. */
  private readonly agents: Agent[] = [];

  /** `closing` ends a plugin that is still running. */
  constructor(
    private readonly profile: Profile,
    private readonly closing: AbortSignal,
  ) {}

  current(): Promise<Access> {
    if (this.access === undefined || Date.now() > this.staleAt) {
      this.staleAt = Infinity;
      this.access = this.obtain().catch((error: unknown) => {
        this.staleAt = 0;
        throw credentialError(error, this.profile.context);
      });
    }
    return this.access;
  }

  /** Forgets what the server refused. Requests that fail together renew once. */
  reject(refused: Promise<Access>): void {
    if (this.access === refused) this.access = undefined;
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
    const { endpoint, user, impersonation } = this.profile;
    const issued = user.exec && (await runExecPlugin(user.exec, endpoint, this.closing));
    const tls = await tlsOptions(this.profile, issued);
    const agent = this.agentFor(tls);
    const credential = authorization(this.profile, issued?.token);
    const headers = { ...impersonation, ...(credential && { authorization: [credential] }) };
    this.staleAt = issued?.expiresAt ?? Date.now() + rereadMilliseconds;
    const tlsContext = sharedContext(tls);
    const route = { agent, ...addressCheck(endpoint) };
    return { route, headers: encodeHeaders(headers), tlsContext };
  }

  private agentFor(options: RequestOptions): Agent {
    const certificates = `${String(options.ca)}${String(options.cert)}`;
    const [newest] = this.agents;
    if (newest !== undefined && certificates === this.certificates) return newest;
    this.dropIdleConnections();
    this.certificates = certificates;
    // An agent for a SOCKS proxy would guess the protocol from its caller.
    const { protocol } = this.profile.endpoint.server;
    // Its connections are all alike. Node would name them by their certificates, on every request.
    const getName = (): string => 'server';
    const agent = Object.assign(options.agent as Agent, { keepAlive: true, protocol, getName });
    this.agents.unshift(agent);
    return agent;
  }
}

/** The library reads the certificates, and makes an agent that goes through the proxy. */
async function tlsOptions(
  { endpoint, user }: Profile,
  issued: ExecCredential | undefined,
): Promise<RequestOptions> {
  const { server, caFile, caData, insecure, tlsServerName, proxy } = endpoint;
  const cluster = {
    name: 'cluster',
    server: server.origin,
    caFile,
    caData,
    skipTLSVerify: insecure || server.protocol === 'http:',
    tlsServerName: isIP(tlsServerName) ? '' : tlsServerName,
    // kubectl has a SOCKS proxy resolve the server's name.
    proxyUrl: proxy?.href.replace(/^socks5:/, 'socks5h:'),
  };
  const { certFile, certData, keyFile, keyData } = user;
  const config = await newClientConfig();
  config.loadFromClusterAndUser(cluster, { name: 'user', certFile, certData, keyFile, keyData });
  const options: RequestOptions = issued?.cert ? { cert: issued.cert, key: issued.key } : {};
  await config.applyToHTTPSOptions(options);
  return options;
}

/** Node would parse the certificates for each connection. An unusable one fails the request. */
function sharedContext({ ca, cert, key }: RequestOptions): () => SecureContext {
  let context: SecureContext | undefined;
  return () => (context ??= createSecureContext({ ca, cert, key }));
}

/** TLS sends no IP address as a name, and Node would then check the wrong host's. */
function addressCheck({ server, tlsServerName, proxy }: Endpoint): Access['route'] {
  const name = tlsServerName || server.hostname.replaceAll(/[[\]]/g, '');
  if (!isIP(name) || !(tlsServerName || proxy)) return {};
  return { checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate) };
}

/** The server reads headers as UTF-8, and Node writes them as Latin-1. */
function encodeHeaders(headers: Profile['impersonation']): Access['headers'] {
  const encoded = Object.entries(headers).map(([name, values]): [string, string[]] => {
    const bytes = values.map((value) => Buffer.from(value).toString('latin1'));
    for (const value of bytes) validateHeaderValue(name, value);
    return [name, bytes];
  });
  return Object.fromEntries(encoded);
}

function credentialError(error: unknown, context: string): ClusterError {
  return new ClusterError(
    'credential',
    `Cannot get credentials for the context ${quote(context)}: ${sentence(oneLine(causeOf(error)))} Sign in again, or correct the kubeconfig; "kubectl version" tries the same credentials.`,
  );
}

function causeOf(error: unknown): string {
  const [path, code] = [valueAt(error, ['path']), String(valueAt(error, ['code']))];
  if (typeof path === 'string') return `cannot read ${path} (${code})`;
  if (code === 'ERR_INVALID_CHAR') return 'its token or a name to impersonate holds a line break';
  // Node's own messages may quote the setting, and that may hold a secret.
  if (error instanceof TypeError || !(error instanceof Error)) return 'a setting is malformed';
  return error.message;
}
