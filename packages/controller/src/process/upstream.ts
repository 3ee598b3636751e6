import {
  builtIn,
  type ClusterClient,
  ifReadable,
  type LiveObject,
  numberAt,
  pause,
  textAt,
} from '@yurt-toolkit/cluster';
import { keyText } from '../runtime/keys.js';
import { logFailure, type Logger } from '../runtime/logger.js';

/** The binary's default, the chart's from 1.4, and that of 0.6. */
const leaseNames = ['yurt-manager', 'cloud-yurt-manager', 'yurt-app-manager'];
const pollMilliseconds = 3000;
/** A Lease lapses for a moment whenever upstream's replicas hand over. */
const graceSeconds = 15;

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
        const leases = await Promise.all(leaseNames.map((name) => this.leasesNamed(name, signal)));
        const live = leases.flat().find(isHeld);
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

  private async leasesNamed(name: string, signal: AbortSignal): Promise<readonly LiveObject[]> {
    const options = { fieldSelector: `metadata.name=${name}`, signal, retries: 0 };
    const list =
      (await ifReadable(this.client.list(builtIn.leases, options))) ??
      (await ifReadable(
        this.client.list(builtIn.leases, { ...options, namespace: 'kube-system' }),
      ));
    return list?.items ?? [];
  }
}

function isHeld(lease: LiveObject): boolean {
  const renewed = Date.parse(textAt(lease, ['spec', 'renewTime']) ?? '');
  const seconds = (numberAt(lease, ['spec', 'leaseDurationSeconds']) ?? 0) + graceSeconds;
  return (
    Boolean(textAt(lease, ['spec', 'holderIdentity'])) && Date.now() < renewed + seconds * 1000
  );
}
