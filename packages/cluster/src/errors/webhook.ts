import { quote } from '@yurt-toolkit/core/model';
import type { Explanation } from './errors.js';
import { sentence } from './wording.js';

const admission = /failed calling (?:admission )?webhook "([^"]*)": (.*)/;
const conversion = /conversion webhook for (\S+ Kind=\w+) (.*)/;
const crash = /admission webhook "([^"]*)" denied the request: (panic: .*)/;

/** The API server words every failure of a webhook alike; Go's error at the end tells them apart. */
const faults = [
  {
    sign: /x509:|tls: /,
    state: 'has a certificate that the API server does not trust',
    step: 'Restart its manager so that it renews the certificate and its caBundle',
  },
  {
    sign: /service "[^"]*" not found/,
    state: 'points at a Service that does not exist',
    step: 'Reinstall its manager, or remove the setting that an earlier installation left',
  },
  {
    sign: /dial tcp|no endpoints available|connection refused|no such host|no route to host/,
    state: 'is unreachable',
    step: "Check that its manager's pods are ready and that the API server can reach them",
  },
  {
    sign: /\bEOF\b|connection reset|stream error|panic|an error on the server/,
    state: 'crashed while handling the request',
    step: "Look for a panic in its manager's log",
  },
  {
    sign: /deadline exceeded|timeout/i,
    state: 'did not answer in time',
    step: 'Check the load on its manager, and any firewall between the API server and it',
  },
] as const;

const otherFault = { state: 'gave no usable answer', step: "Look at its manager's log" };

const withoutConversion =
  ' If "kubectl yurt install" made the CRD, "kubectl yurt install --no-conversion" does away with the webhook.';

export function webhookFailure(serverMessage: string): Explanation | undefined {
  const converting = conversion.exec(serverMessage);
  const match = converting ?? admission.exec(serverMessage) ?? crash.exec(serverMessage);
  if (match === null) return undefined;
  const [, name = '', tail = ''] = match;
  const detail = tail.replace(/^(failed to call webhook|failed): /, '');
  // The address ends in "?timeout=10s", which is no sign of anything.
  const cause = detail.replace(/Post "?\S+/, '');
  const { state, step } = faults.find(({ sign }) => sign.test(cause)) ?? otherFault;
  const subject = converting ? `The conversion webhook of ${name}` : `The webhook ${quote(name)}`;
  const wayBack = converting && name.includes('.openyurt.io/') ? withoutConversion : '';
  const message = `${subject} ${state}: ${sentence(detail)} ${step}; "kubectl yurt doctor" checks the installation.${wayBack}`;
  return [converting ? 'conversion-webhook' : 'admission-webhook', message];
}
