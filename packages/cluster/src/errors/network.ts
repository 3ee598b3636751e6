import { valueAt } from '@yurt-toolkit/core/model';
import { ClusterError } from './errors.js';
import { messageOf, oneLine } from './wording.js';

const neverConnected: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'its name does not resolve',
  EAI_AGAIN: 'its name does not resolve',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
};
const brokenConnection = /^(ECONNRESET|EPIPE|ETIMEDOUT|ERR_STREAM_PREMATURE_CLOSE)$/;

/** Explains a failure below HTTP. */
export function networkError(error: unknown, server: string): ClusterError {
  const code = String(valueAt(error, ['code']));
  const cause = oneLine(messageOf(error));
  if (brokenConnection.test(code)) {
    return new ClusterError(
      'interrupted',
      `The connection to ${server} broke before the answer was complete. Check the network and the API server, then try again.`,
    );
  }
  if (/OSSL|ALERT_.*(CERTIFICATE|UNKNOWN_CA)/.test(code)) {
    return new ClusterError(
      'credential',
      `The client certificate for ${server} is unusable (${code}). Get a new kubeconfig from the cluster's administrator.`,
    );
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    return new ClusterError(
      'certificate',
      `The certificate of ${server} is not trusted: ${cause}. ${certificateAdvice(code)}`,
    );
  }
  const reason = code === 'EPROTO' ? 'it does not speak TLS' : (neverConnected[code] ?? cause);
  return new ClusterError(
    'unreachable',
    `Cannot reach the cluster at ${server}: ${reason}. Check that it is running, and your network, proxy and --context.`,
  );
}

function certificateAdvice(code: string): string {
  if (code === 'CERT_HAS_EXPIRED') return "Renew the API server's certificate.";
  if (code === 'CERT_NOT_YET_VALID') return "Check this computer's clock.";
  if (code.includes('ALTNAME')) return 'Use one of its names, or set tls-server-name for it.';
  return "Check the kubeconfig's certificate-authority: the cluster may have been rebuilt.";
}

export function timeoutError(server: string, milliseconds: number): ClusterError {
  return new ClusterError(
    'timeout',
    `The cluster at ${server} did not answer within ${Math.round(milliseconds) / 1000}s. Check the network and the API server, or raise --request-timeout.`,
  );
}

export function badAnswerError(server: string, expected: string): ClusterError {
  return new ClusterError(
    'bad-answer',
    `${server} answered with something other than ${expected}. Check that the kubeconfig names an API server, and any proxy in between.`,
  );
}
