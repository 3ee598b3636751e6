export { type Diagnosis, diagnoseCluster } from './diagnose.js';
