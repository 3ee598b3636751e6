import { listAt, ourGroup, quote, valueAt } from '@yurt-toolkit/core/model';
import { ApiError, type Explanation, type ServerStatus } from './errors.js';
import { webhookFailure } from './webhook.js';
import { hideSecretValues, oneLine, sentence } from './wording.js';

export interface RefusedRequest {
  readonly server: string;
  readonly path: string;
  readonly code: number;
  /** A `Status`, unless something else answered. */
  readonly answer: unknown;
  readonly sent?: unknown;
  readonly retryAfter?: string | undefined;
}

export function apiError(refusal: RefusedRequest): ApiError {
  const status = readStatus(refusal);
  return new ApiError(...(webhookFailure(status.message) ?? explain(status, refusal)), status);
}

function readStatus({ code, answer, sent, retryAfter }: RefusedRequest): ServerStatus {
  const textAt = (value: unknown, key: string): string => {
    const text = valueAt(value, [key]);
    return typeof text === 'string' ? oneLine(hideSecretValues(text, sent)) : '';
  };
  const seconds = Number(retryAfter ?? valueAt(answer, ['details', 'retryAfterSeconds']));
  return {
    code,
    reason: textAt(answer, 'reason'),
    // A proxy's own page is left out, since it may echo the request's headers.
    message: textAt(answer, 'message') || `HTTP status ${code}`,
    causes: listAt(answer, ['details', 'causes']).map((cause) => ({
      reason: textAt(cause, 'reason'),
      field: textAt(cause, 'field'),
      message: textAt(cause, 'message'),
    })),
    retryAfterSeconds: seconds >= 0 ? seconds : undefined,
  };
}

/** A webhook chooses its own status code, and an apply that cannot be decoded gets 500. */
const faultOfTheObject =
  /denied (the )?request|typed patch object|failed to convert (new|patched) object|illegal base64/;

/** Quotas and admission plugins answer 403 too, about the object rather than about the user. */
const forbiddenObject = / is forbidden: (?!User "|user ")/;

function explain({ code, reason, message }: ServerStatus, refusal: RefusedRequest): Explanation {
  const cluster = `The cluster at ${refusal.server}`;
  const said = sentence(message);
  if (faultOfTheObject.test(said) || [400, 413, 422].includes(code)) return ['invalid', said];
  switch (code) {
    case 401:
      return [
        'unauthorized',
        `${cluster} does not accept your credential: it has expired or is for another cluster. Sign in again, or get a new kubeconfig.`,
      ];
    case 403:
      if (forbiddenObject.test(said)) return ['invalid', said];
      return [
        'forbidden',
        `${said} Ask the cluster's administrator for a role that allows it, or use another --context.`,
      ];
    case 404:
      return explainNotFound(said, refusal);
    case 409:
      return [reason === 'AlreadyExists' ? 'already-exists' : 'conflict', said];
    case 410:
      return ['expired', `${said} Try again.`];
    case 429:
      return [
        'throttled',
        `${cluster} is turning requests away (429): ${said} Wait a moment, then try again.`,
      ];
    default:
      return [
        'server',
        `${cluster} could not serve the request (${code}): ${said} Try again, and if it persists check the API server's health.`,
      ];
  }
}

function explainNotFound(said: string, { answer, path }: RefusedRequest): Explanation {
  if (valueAt(answer, ['details', 'name']) !== undefined) {
    const isNamespace = valueAt(answer, ['details', 'kind']) === 'namespaces';
    const step = isNamespace ? 'Create the namespace, or choose another.' : 'Check its name.';
    return ['not-found', `${said} ${step}`];
  }
  const [, apiVersion, plural] =
    /^\/apis\/([^/]+\/[^/]+)\/(?:namespaces\/[^/]+\/)?([^/]+)/.exec(path) ?? [];
  const message =
    apiVersion === undefined || plural === undefined
      ? `The cluster does not serve ${quote(path)}. Check that the kubeconfig names an API server.`
      : describeUnserved(plural, apiVersion);
  return ['not-served', message];
}

/** Says that a kind is missing from a cluster, and how to get it. */
export function describeUnserved(kind: string, apiVersion: string): string {
  const step = ourGroup.test(apiVersion)
    ? 'Its CRD is missing or stale: "kubectl yurt install" creates it (with -f and a release\'s CRD files, if only OpenYurt runs the kind), and "kubectl yurt doctor" checks it.'
    : 'Check the kind and its apiVersion, or install its CRD first.';
  return `The cluster does not serve ${oneLine(kind)} in ${oneLine(apiVersion)}. ${step}`;
}
