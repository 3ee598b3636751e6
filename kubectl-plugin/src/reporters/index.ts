export { printObjects } from './objects.js';
export { Report } from './report.js';
export { otherKinds } from './summary.js';
export { formatRepair } from './text.js';
