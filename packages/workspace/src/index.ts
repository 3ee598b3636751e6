export { readEdgexCatalogue } from './edgex-catalogue.js';
export { type DecodedText, encodeLike } from './encoding.js';
export { FileSearch, type FoundFile, isManifestName, type SearchOptions } from './file-search.js';
export { displayPath, portablePath } from './paths.js';
export { isSettingsFile, ProjectSettings, readSettingsFile } from './project-settings.js';
export { readTextFile, readTextStream } from './read.js';
export {
  parseSettingsFile,
  type SettingsFile,
  SettingsFileError,
  settingsFileName,
  unknownRuleMessage,
} from './settings-file.js';
export { rewriteTextFile } from './write.js';
