export { type DecodedText, encodeLike } from './encoding.js';
export { FileSearch, type FoundFile, type SearchOptions } from './file-search.js';
export { displayPath, portablePath } from './paths.js';
export { ProjectSettings } from './project-settings.js';
export { readTextFile, readTextStream } from './read.js';
export { settingsFileName, unknownRuleMessage } from './settings-file.js';
export { rewriteTextFile } from './write.js';
