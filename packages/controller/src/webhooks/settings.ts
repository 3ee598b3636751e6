import { isDnsLabel } from '@yurt-toolkit/core/kubernetes';
import { quote, UserError } from '@yurt-toolkit/core/model';
import { type Address, parseAddress } from '../process/listen.js';
import type { ControllerOptions } from '../process/options.js';

export type FailurePolicy = NonNullable<ControllerOptions['webhookFailurePolicy']>;

export interface WebhookSettings {
  readonly listenOn: Address;
  /** The name or IP address that the API server expects in the certificate. */
  readonly host: string;
  readonly failurePolicy: FailurePolicy;
  /** How the API server reaches a path. */
  readonly addressOf: (path: string) => object;
}

const defaultPort = 10273;
const httpsPort = 443;
const failurePolicies: readonly string[] = ['Ignore', 'Fail'];

/** Undefined if webhooks are off. */
export function webhookSettings(
  options: ControllerOptions,
  { namespace, inCluster }: { readonly namespace: string; readonly inCluster: boolean },
): WebhookSettings | undefined {
  const { webhookUrl, webhookService: name, webhookAddr, webhookFailurePolicy } = options;
  const failurePolicy = webhookFailurePolicy ?? 'Ignore';
  if (!failurePolicies.includes(failurePolicy)) {
    throw new UserError(`${quote(failurePolicy)} is not a failure policy. Use Ignore or Fail.`);
  }
  if (webhookUrl !== undefined && name !== undefined) {
    throw new UserError(
      'The webhooks can have only one address. Give --webhook-url or --webhook-service, not both.',
    );
  }
  const chosen = webhookAddr === undefined ? undefined : parseAddress(webhookAddr, 'webhooks');

  if (webhookUrl === undefined && name === undefined) {
    if (chosen === undefined && webhookFailurePolicy === undefined) return undefined;
    throw new UserError(
      'The webhooks are off, since they have no address. Add --webhook-url or --webhook-service.',
    );
  }
  if (webhookAddr !== undefined && chosen === undefined) {
    throw new UserError(
      'Webhooks that are registered must listen. Give --webhook-addr as HOST:PORT, or leave it out.',
    );
  }

  if (name !== undefined) {
    if (!isDnsLabel(name)) {
      throw new UserError(
        `${quote(name)} is not the name of a Service. Give the name alone; its namespace is --working-namespace.`,
      );
    }
    return {
      listenOn: chosen ?? { host: inCluster ? undefined : '127.0.0.1', port: defaultPort },
      host: `${name}.${namespace}.svc`,
      failurePolicy,
      addressOf: (path) => ({ service: { namespace, name, path, port: httpsPort } }),
    };
  }
  const { origin, hostname, port } = parseUrl(webhookUrl ?? '');
  const host = hostname.replace(/^\[(.*)\]$/, '$1');
  return {
    listenOn: chosen ?? { host, port: port === '' ? httpsPort : Number(port) },
    host,
    failurePolicy,
    addressOf: (path) => ({ url: `${origin}${path}` }),
  };
}

function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && url.href === `${url.origin}/` && url.port !== '0') return url;
  // The text is not repeated, as it may hold a password.
  throw new UserError(
    '--webhook-url must be https://HOST:PORT, with nothing else. Give the address at which the API server reaches this process.',
  );
}
