export { readEdgexCatalogue } from './edgex-catalogue.js';
export { type DecodedText, encodeLike } from './encoding.js';
export { environmentsAmong } from './environments/divide.js';
export {
  type Environment,
  hasPeers,
  identitiesOf,
  isPool,
  type Member,
  type PoolEntry,
  subjectsAmong,
  usesPools,
  type VisiblePool,
} from './environments/members.js';
export { FileSearch, type FoundFile, isManifestName, type SearchOptions } from './file-search.js';
export { displayPath, isWithin, portablePath } from './paths.js';
export { isSettingsFile, ProjectSettings, readSettingsFile } from './project-settings.js';
export { readTextFile, readTextStream } from './read.js';
export {
  environmentKeys,
  parseSettingsFile,
  ruleLevels,
  settingKeys,
  type SettingsFile,
  SettingsFileError,
  settingsFileName,
  unknownRuleMessage,
} from './settings-file.js';
export {
  isKustomization,
  isTopOfRepository,
  kustomizationIn,
  mentionsFluxObjects,
  Surroundings,
} from './surroundings.js';
export { PartialWriteError, rewriteTextFile, rewriteTextFiles } from './write.js';
