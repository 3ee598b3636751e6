// By itself because it is public: the runtime's other types name libraries that users lack.
export interface ControllerStatus {
  /** `standby` means that another copy runs the controller. */
  readonly state: 'starting' | 'running' | 'waiting' | 'standby';
  /** For `waiting`: the cause, and what to do about it. For `standby`: the other copy's Lease. */
  readonly reason?: string;
}
