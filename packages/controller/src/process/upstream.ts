import { type ClusterClient, findUpstreamLeases, isHeld, pause } from '@yurt-toolkit/cluster';
import { keyText } from '../runtime/keys.js';
import { logFailure, type Logger } from '../runtime/logger.js';

const pollMilliseconds = 3000;

/** Looks out for a running manager of OpenYurt's own, which would undo our writes. */
export class UpstreamLookout {
  /** False until the first look has been taken. */
  known = false;
  /** The Lease that a live manager holds, as `namespace/name`. */
  lease: string | undefined;

  constructor(
    private readonly client: ClusterClient,
    private readonly log: Logger,
    private readonly onChange: () => void,
  ) {}

  /** Runs until the signal aborts. */
  async keepWatch(signal: AbortSignal): Promise<never> {
    for (;;) {
      try {
        const leases = await findUpstreamLeases(this.client, { signal, retries: 0 });
        const live = leases.find(isHeld);
        this.lease = live && keyText(live.metadata);
        this.known = true;
        this.onChange();
      } catch (error) {
        signal.throwIfAborted();
        if (!this.known) logFailure(this.log, {}, error);
      }
      await pause(pollMilliseconds, signal);
    }
  }
}
