import { quote } from '@yurt-toolkit/core/model';
import { ClusterError } from '../errors/errors.js';
import { type ExecPlugin, readExecPlugin } from './exec-plugin.js';
import type { Section } from './kubeconfig-section.js';
import type { ConnectionOptions } from './options.js';

/** How to sign in. A text that is not set is empty. */
export interface User {
  readonly token: string;
  readonly tokenFile: string;
  /** `NAME:PASSWORD`. */
  readonly basicAuth: string;
  /** The token of the `oidc` auth provider, if that is in use. */
  readonly idToken: string | undefined;
  /** Set only if the user has no other credential. */
  readonly exec: ExecPlugin | undefined;
  readonly certFile: string;
  readonly certData: string;
  readonly keyFile: string;
  readonly keyData: string;
}

const removedProviders: Readonly<Record<string, string>> = {
  gcp: 'gke-gcloud-auth-plugin',
  azure: 'kubelogin',
};

/** One of the kubeconfig's users, with `--token` laid over it. */
export function resolveUser(user: Section, options: ConnectionOptions): User {
  user.refuseBoth('exec', 'auth-provider');
  const token = options.token || user.text('token');
  const tokenFile = user.path('tokenFile');
  const [username, password] = [user.text('username'), user.text('password')];
  if ((token || tokenFile) && (username || password)) {
    throw user.refusal('username', 'and password cannot be used with a token. Remove one of them.');
  }
  const certificate = clientCertificate(user);
  const hasCredential =
    token || tokenFile || username || certificate.certFile || certificate.certData;
  const exec = user.section('exec');
  return {
    token,
    tokenFile,
    basicAuth: username && `${username}:${password}`,
    idToken: idTokenOf(user.section('auth-provider')),
    exec: exec && !hasCredential ? readExecPlugin(exec) : undefined,
    ...certificate,
  };
}

function clientCertificate(user: Section): Pick<User, `${'cert' | 'key'}${'File' | 'Data'}`> {
  user.refuseBoth('client-certificate', 'client-certificate-data');
  user.refuseBoth('client-key', 'client-key-data');
  const certFile = user.path('client-certificate');
  const certData = user.text('client-certificate-data');
  if (!certFile && !certData) return { certFile, certData, keyFile: '', keyData: '' };
  const [keyFile, keyData] = [user.path('client-key'), user.text('client-key-data')];
  if (!keyFile && !keyData) {
    throw user.refusal('client-key', 'or client-key-data is needed for the certificate. Add it.');
  }
  return { certFile, certData, keyFile, keyData };
}

function idTokenOf(provider: Section | undefined): string | undefined {
  if (provider === undefined) return undefined;
  const name = provider.text('name');
  if (name === 'oidc') return provider.section('config')?.text('id-token') ?? '';
  const plugin = removedProviders[name] ?? 'an exec plugin';
  throw provider.refusal(
    'name',
    `is ${quote(name)}, which kubectl does not support. Use ${plugin}.`,
  );
}

/** The headers that ask the server to act as someone else. Each flag replaces one field. */
export function impersonation(
  user: Section,
  options: ConnectionOptions,
): Record<string, readonly string[]> {
  const name = options.as || user.text('as');
  const uid = options.asUid || user.text('as-uid');
  const extra = user.section('as-user-extra');
  const details: [string, readonly string[]][] = [
    ['impersonate-uid', uid ? [uid] : []],
    ['impersonate-group', options.asGroup?.length ? options.asGroup : user.texts('as-groups')],
    ...Object.keys(extra?.fields ?? {}).map((key): [string, readonly string[]] => [
      `impersonate-extra-${escapeHeaderName(key)}`,
      extra?.texts(key) ?? [],
    ]),
  ];
  const given = details.filter(([, values]) => values.length > 0);
  if (name) return { 'impersonate-user': [name], ...Object.fromEntries(given) };
  if (given.length === 0) return {};
  throw new ClusterError(
    'kubeconfig',
    options.asUid || options.asGroup?.length
      ? '--as-group and --as-uid need a user to impersonate. Name one with --as.'
      : 'as-groups, as-uid and as-user-extra in a kubeconfig need a user to impersonate. Name one there with "as".',
  );
}

function escapeHeaderName(key: string): string {
  return encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
}
