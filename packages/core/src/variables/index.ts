export { hasUnknownType, isAboutVariable } from './find.js';
export { independentFindings } from './independent.js';
export { withStandIns } from './stand-ins.js';
