import { randomBytes } from 'node:crypto';
import { builtIn, type ClusterClient } from '@yurt-toolkit/cluster';
import type { LiveObject } from '@yurt-toolkit/core/live';
import type { Lifetime } from './lifetime.js';

export type EventType = 'Normal' | 'Warning';

const windowMilliseconds = 10 * 60_000;
/** For each object and reason, so that a rollout over a thousand pools doesn't double its writes. */
const eventsPerWindow = 25;
const longestMessage = 1024;

/** Records Kubernetes events in the background. A lost event never fails a reconciliation. */
export class EventRecorder {
  private readonly recent = new Map<string, Set<string>>();
  private windowStart = performance.now();

  constructor(
    private readonly client: ClusterClient,
    private readonly component: string,
    private readonly lifetime: Lifetime,
  ) {}

  /** An event that repeats a recent one for the same generation of the object is dropped. */
  record(subject: LiveObject, type: EventType, reason: string, message: string): void {
    const { apiVersion, kind, metadata } = subject;
    const { name, namespace, uid, resourceVersion, generation = 0 } = metadata;
    if (!this.admits(`${uid} ${generation} ${reason}`, message)) return;
    const now = new Date().toISOString();
    const event = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: {
        name: `${uid}.${randomBytes(8).toString('hex')}`,
        namespace: namespace ?? 'default',
      },
      involvedObject: { apiVersion, kind, name, namespace, uid, resourceVersion },
      source: { component: this.component },
      type,
      reason,
      message: message.slice(0, longestMessage),
      count: 1,
      firstTimestamp: now,
      lastTimestamp: now,
    };
    this.lifetime.adopt(this.client.create(builtIn.events, event));
  }

  private admits(subject: string, content: string): boolean {
    if (performance.now() - this.windowStart > windowMilliseconds) {
      this.recent.clear();
      this.windowStart = performance.now();
    }
    const sent = this.recent.get(subject) ?? new Set();
    if (sent.has(content) || sent.size >= eventsPerWindow) return false;
    this.recent.set(subject, sent.add(content));
    return true;
  }
}
