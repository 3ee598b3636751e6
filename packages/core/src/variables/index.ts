export { hasUnknownType, isAboutVariable } from './find.js';
export { independentFindings } from './independent.js';
export { blamesStandIn, withStandIns } from './stand-ins.js';
