import type { Workload } from '@yurt-toolkit/core/kinds';
import { type Pod, podOf, withValue } from '@yurt-toolkit/core/kubernetes';
import { getOrMake, quote } from '@yurt-toolkit/core/model';
import { builtIn } from '../api/built-in.js';
import type { ClusterClient } from '../api/client.js';
import type { ApiResource } from '../api/objects.js';
import { tryInStandIn } from '../apply/stand-in.js';
import { namePath } from '../apply/step.js';
import { ApiError, type ClusterError } from '../errors/errors.js';
import { isMalformed, refuserIn, refusesDryRuns } from '../errors/refuser.js';
import type { Gaps } from './gaps.js';
import type { PendingChanges } from './pending.js';
import { likenessOf, type PoolRender } from './renders.js';

/** What the server said of one object. */
export interface Answer<T> {
  /** Whether it got as far as reading the object's fields. */
  readonly isRead: boolean;
  /** With the defaults, and what webhooks have changed. */
  readonly admitted?: T;
  readonly refusal?: ClusterError;
  readonly warnings: readonly string[];
}

export interface Answers {
  readonly workload: Answer<Workload>;
  readonly pod?: Answer<Pod>;
}

const unanswered = { isRead: false, warnings: [] };

/** Quotas are checked last. Our own rule sums them, since the server counts the pods to be replaced. */
const fullQuota = /is forbidden: (exceeded quota|status unknown for quota)/;

/** Asks the server about workloads and their pods, and stores nothing. */
export class DryRuns {
  /** The kinds and namespaces in which a dry run has proved to be of no use. */
  private readonly closed = new Set<string>();
  private readonly pods = new Map<string, Promise<Answer<Pod>>>();

  constructor(
    private readonly client: ClusterClient,
    private readonly pending: PendingChanges,
    private readonly gaps: Gaps,
  ) {}

  async judge(render: PoolRender, owner: string): Promise<Answers> {
    const { kind, metadata, spec } = render.workload;
    // The real one may exist, and no generated name ends in a zero.
    const sent = withValue(render.workload, namePath, metadata?.name?.replace(/.$/, '0'));
    const resource = kind === 'StatefulSet' ? builtIn.statefulSets : builtIn.deployments;
    const workload = await this.create(resource, sent);
    if (workload.refusal || spec?.replicas === 0) return { workload };

    const parent = workload.admitted ?? sent;
    const key = `${owner} ${likenessOf(render, parent.spec?.template ?? {})}`;
    const pod = getOrMake(this.pods, key, () => this.create(builtIn.pods, podOf(parent)));
    return { workload, pod: await pod };
  }

  async create<T extends Pod | Workload>(resource: ApiResource, object: T): Promise<Answer<T>> {
    const namespace = object.metadata?.namespace ?? this.client.namespace;
    const door = `${namespace}/${resource.plural}`;
    if (this.closed.has(door)) return unanswered;
    const said: string[] = [];
    const onWarning = (warning: string): void => void said.push(warning);
    const options = { dryRun: true, fieldValidation: 'Strict', onWarning } as const;
    let admitted: T | undefined;
    try {
      admitted = (await this.client.create(resource, object, options)) as unknown as T;
    } catch (error) {
      if (!(error instanceof ApiError) || error.problem === 'unauthorized') throw error;
      if (error.problem === 'not-found' && !refuserIn(error.message)) {
        return this.withoutNamespace(resource, object, namespace);
      }
      const obstacle = obstacleIn(error, resource);
      if (obstacle !== undefined) {
        if (error.problem !== 'invalid') this.closed.add(door);
        this.gaps.add(obstacle, namespace);
        return unanswered;
      }
      if (!fullQuota.test(error.message) && error.problem !== 'already-exists') {
        return this.refused(error, resource, namespace);
      }
    }
    const warnings: string[] = [];
    for (const message of said) {
      const objection = {
        resource,
        namespace,
        message,
        isMalformed: /^(spec|metadata)\./.test(message),
      };
      if (!(await this.pending.cureFor(objection))) warnings.push(message);
    }
    return { isRead: true, admitted, warnings };
  }

  private async refused(
    refusal: ApiError,
    resource: ApiResource,
    namespace: string,
  ): Promise<Answer<never>> {
    const { message } = refusal;
    const objection = { resource, namespace, message, isMalformed: isMalformed(refusal) };
    const cure = await this.pending.cureFor(objection);
    if (cure === undefined) return { isRead: true, refusal, warnings: [] };
    const refuser = refuserIn(message);
    const now = refuser
      ? `, without which the ${refuser.kind} ${quote(refuser.name)} refuses them`
      : '';
    this.gaps.add(`${resource.plural}, as ${cure} is yet to be applied${now}`, namespace);
    return { isRead: true, warnings: [] };
  }

  private async withoutNamespace(
    resource: ApiResource,
    object: Pod | Workload,
    namespace: string,
  ): Promise<Answer<never>> {
    this.closed.add(`${namespace}/${builtIn.pods.plural}`);
    if (resource === builtIn.pods) return unanswered;
    this.gaps.add('workloads, as the namespace does not exist yet', namespace);
    const outcome = await tryInStandIn(this.client, resource, object, 'Strict');
    if (typeof outcome === 'string') return { isRead: outcome === 'sound', warnings: [] };
    if (!isMalformed(outcome)) throw outcome;
    return { isRead: true, refusal: outcome, warnings: [] };
  }
}

/** Why a failure says nothing of the object, if it does not. */
function obstacleIn(error: ApiError, { plural }: ApiResource): string | undefined {
  const { problem, message } = error;
  if (problem === 'forbidden' || message.includes('cannot set an ownerRef')) {
    return `${plural}, as you may not create them`;
  }
  const webhook = /webhook ("[^"]*")/.exec(message)?.[1] ?? '';
  if (refusesDryRuns(error)) return `${plural}, as the webhook ${webhook} takes no dry runs`;
  if (problem === 'admission-webhook') return `${plural}, as the webhook ${webhook} is failing`;
  // Kubernetes makes it a moment after the namespace.
  if (message.includes('serviceaccount "default" not found')) {
    return `${plural}, as the ServiceAccount "default" does not exist yet`;
  }
  const isVerdict = problem === 'invalid' || problem === 'already-exists';
  return isVerdict ? undefined : `${plural}, as it answered with the status ${error.status.code}`;
}
