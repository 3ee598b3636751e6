import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { textAt, valueAt } from '@yurt-toolkit/core/model';
import { readDocument } from '@yurt-toolkit/core/yaml';
import type { Endpoint } from './endpoint.js';
import { Exchange } from './exchange.js';
import type { Section } from './kubeconfig-section.js';

/** A program that prints credentials. */
export interface ExecPlugin {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly apiVersion: string;
  readonly installHint: string;
  readonly provideClusterInfo: boolean;
  readonly interactiveMode: string;
}

export interface ExecCredential {
  readonly token: string;
  /** The certificate and its key, in PEM. */
  readonly cert: string;
  readonly key: string;
  /** In milliseconds since 1970. */
  readonly expiresAt: number;
}

/** Enough for a person to sign in, and a plugin that hangs does not stop a controller for good. */
const longestRunMinutes = 10;

export function readExecPlugin(exec: Section): ExecPlugin {
  const command = exec.text('command');
  if (!command) throw exec.refusal('command', 'is missing. Name the program to run.');
  const interactiveMode = exec.text('interactiveMode') || 'IfAvailable';
  if (!['Never', 'IfAvailable', 'Always'].includes(interactiveMode)) {
    throw exec.refusal('interactiveMode', 'must be Never, IfAvailable or Always. Correct it.');
  }
  const variables = exec.sections('env');
  return {
    // A bare name is looked up on PATH.
    command: /[\\/]/.test(command) ? exec.path('command') : command,
    args: exec.texts('args'),
    env: Object.fromEntries(variables.map((entry) => [entry.text('name'), entry.text('value')])),
    apiVersion: exec.text('apiVersion'),
    installHint: exec.text('installHint'),
    provideClusterInfo: exec.flag('provideClusterInfo'),
    interactiveMode,
  };
}

/** The plugin writes to our stderr, and reads our stdin if that is a terminal, so it can prompt. */
export async function runExecPlugin(
  plugin: ExecPlugin,
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<ExecCredential> {
  const interactive = plugin.interactiveMode !== 'Never' && isatty(0);
  if (plugin.interactiveMode === 'Always' && !interactive) {
    throw new Error('its plugin has interactiveMode Always, and stdin is not a terminal');
  }
  const cluster = plugin.provideClusterInfo ? clusterInfo(endpoint) : undefined;
  const request = {
    apiVersion: plugin.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive, cluster },
  };
  const run = new Exchange(signal);
  const child = spawn(plugin.command, plugin.args, {
    env: { ...process.env, ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(request) },
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    signal: run.signal,
  });
  run.failAfter(longestRunMinutes * 60_000);
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  try {
    await once(child, 'close');
  } catch (error) {
    child.stdout.destroy();
    throw new Error(whyNotRun(plugin, String(valueAt(error, ['code']))), { cause: error });
  } finally {
    run.end();
  }
  if (child.exitCode !== 0) {
    const status = child.signalCode ?? `status ${child.exitCode}`;
    throw new Error(`its plugin ${plugin.command} ended with ${status}`);
  }
  return readCredential(output);
}

function whyNotRun({ command, installHint }: ExecPlugin, code: string): string {
  return code === 'ABORT_ERR'
    ? `its plugin ${command} did not finish within ${longestRunMinutes} minutes`
    : `cannot run ${command} (${code}). ${installHint}`;
}

function clusterInfo(endpoint: Endpoint): object {
  const { server, caFile, caData } = endpoint;
  const fields = {
    server: server.pathname === '/' ? server.origin : server.href,
    'tls-server-name': endpoint.tlsServerName,
    'insecure-skip-tls-verify': endpoint.insecure,
    'certificate-authority-data': caFile ? readFileSync(caFile, 'base64') : caData,
    'proxy-url': endpoint.proxy?.href.replace(/\/$/, ''),
    'disable-compression': endpoint.disableCompression,
  };
  const set = Object.entries(fields).filter(([, value]) => value);
  return { ...Object.fromEntries(set), config: endpoint.execConfig ?? null };
}

/** No message quotes the output, which may hold a credential. */
function readCredential(output: string): ExecCredential {
  const answer = readDocument(output).value;
  const field = (name: string): string => textAt(answer, ['status', name]) ?? '';
  const token = field('token');
  const [cert, key] = [field('clientCertificateData'), field('clientKeyData')];
  if (!token && !(cert && key)) {
    throw new Error('its plugin printed no ExecCredential with a token, or a certificate and key');
  }
  return { token, cert, key, expiresAt: Date.parse(field('expirationTimestamp')) || Infinity };
}
