export { builtInCatalogue, type EdgexCatalogue, readCatalogue } from './catalogue.js';
export {
  additionsKeys,
  edgexKeys,
  frameworkName,
  frameworksAmong,
  isComponentSet,
  isFramework,
} from './keys.js';
export { type PlatformAdmin, poolsOfAdmin } from './order.js';
export {
  allEdgexVersions,
  defaultEdgexVersion,
  edgexComponents,
  type EdgexVersion,
  edgexVersions,
  findEdgexVersion,
  iotDock,
  securityServices,
} from './versions.js';
