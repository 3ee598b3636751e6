export interface ControllerStatus {
  /** `standby` means that another process holds the Lease. */
  readonly state: 'starting' | 'running' | 'waiting' | 'standby';
  /** For `waiting`: the cause, and what to do about it. */
  readonly reason?: string;
}
