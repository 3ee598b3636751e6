export { legacyOf } from './app-set.js';
export { conversionAnnotation } from './carried.js';
export { convert, convertObject } from './convert.js';
export { type Loss, upstreamLosses, upstreamPoolNames } from './upstream-losses.js';
