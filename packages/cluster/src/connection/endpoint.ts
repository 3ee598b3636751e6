import { ClusterError } from '../errors/errors.js';
import type { Section } from './kubeconfig-section.js';
import type { ConnectionOptions } from './options.js';
import { proxyFromEnvironment } from './proxy.js';

/** Where the API server is, and how it is recognised. A text that is not set is empty. */
export interface Endpoint {
  readonly server: URL;
  readonly caFile: string;
  /** In base64. */
  readonly caData: string;
  readonly insecure: boolean;
  readonly tlsServerName: string;
  readonly proxy: URL | undefined;
  readonly disableCompression: boolean;
  /** What the cluster's entry holds for an exec plugin. */
  readonly execConfig: unknown;
}

type Trust = Pick<Endpoint, 'caFile' | 'caData' | 'insecure'>;

const serverSchemes = ['https:', 'http:'];
const proxySchemes = [...serverSchemes, 'socks5:', 'socks5h:'];
const execExtension = 'client.authentication.k8s.io/exec';

/** One of the kubeconfig's clusters, with the flags laid over it. */
export function resolveEndpoint(
  cluster: Section,
  options: ConnectionOptions,
  env: NodeJS.ProcessEnv,
): Endpoint {
  const server = parseUrl(options.server || cluster.text('server'), serverSchemes);
  if (server === undefined) {
    const fault = 'must be an address such as https://HOST:PORT. Correct it.';
    if (options.server) throw new ClusterError('kubeconfig', `--server ${fault}`);
    throw cluster.refusal('server', fault);
  }
  const extensions = cluster.sections('extensions');
  return {
    server,
    ...(trustFromFlags(options) ?? trustFromKubeconfig(cluster)),
    // The name in the kubeconfig belongs to the server in the kubeconfig.
    tlsServerName: options.tlsServerName || (options.server ? '' : cluster.text('tls-server-name')),
    proxy: chooseProxy(cluster, server, env),
    disableCompression: cluster.flag('disable-compression'),
    execConfig: extensions.find((entry) => entry.text('name') === execExtension)?.fields.extension,
  };
}

/** Either flag replaces all that the kubeconfig says about trust. */
function trustFromFlags(options: ConnectionOptions): Trust | undefined {
  const { certificateAuthority: caFile = '', insecureSkipTlsVerify: insecure = false } = options;
  if (caFile && insecure) {
    throw new ClusterError(
      'kubeconfig',
      '--insecure-skip-tls-verify would leave --certificate-authority unused. Pass only one.',
    );
  }
  return caFile || insecure ? { caFile, caData: '', insecure } : undefined;
}

function trustFromKubeconfig(cluster: Section): Trust {
  const caFile = cluster.path('certificate-authority');
  const caData = cluster.text('certificate-authority-data');
  const insecure = cluster.flag('insecure-skip-tls-verify');
  cluster.refuseBoth('certificate-authority', 'certificate-authority-data');
  cluster.refuseBoth('insecure-skip-tls-verify', 'certificate-authority');
  cluster.refuseBoth('insecure-skip-tls-verify', 'certificate-authority-data');
  return { caFile, caData, insecure };
}

function chooseProxy(cluster: Section, server: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const written = cluster.text('proxy-url');
  const address = written || proxyFromEnvironment(server, env);
  if (!address) return undefined;
  const proxy = parseUrl(address, proxySchemes);
  if (proxy !== undefined) return proxy;
  // The address may hold a password, so it is not shown.
  const fault = 'must be an address that starts with http://, https:// or socks5://. Correct it.';
  if (written) throw cluster.refusal('proxy-url', fault);
  throw new ClusterError('kubeconfig', `The proxy in HTTPS_PROXY or HTTP_PROXY ${fault}`);
}

function parseUrl(text: string, schemes: readonly string[]): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && schemes.includes(url.protocol) ? url : undefined;
}
