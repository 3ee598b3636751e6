// The public API, `yurt-toolkit/controller`. What is exported here stays in every later release.
export type { ControllerHandle, ControllerOptions, ProcessStatus } from './process/options.js';
export { startController } from './process/start.js';
export type { Logger } from './runtime/logger.js';
export type { ControllerStatus } from './runtime/status.js';
