export { printObjects } from './objects.js';
export { Report, reportOnStderr } from './report.js';
export { otherKinds } from './summary.js';
export { formatRepair } from './text.js';
