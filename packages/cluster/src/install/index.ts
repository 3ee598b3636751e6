export { crdsInBackup, isBackupText } from './backup.js';
export { type Crd } from './crd.js';
export { checkPlan, dryRunOnServer } from './guards.js';
export { type InstallPlan, planInstall } from './plan.js';
export { type InstallResult, predictInstall, runInstall } from './run.js';
export { mayReconcile, signOf } from '../target/upstream.js';
