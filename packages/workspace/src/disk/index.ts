// The part of this package that needs Node.
export { type Commit, filesOfCommit, lastCommitIn } from './commit.js';
export { readEdgexCatalogue } from './edgex-catalogue.js';
export { type DecodedText, encodeLike } from './encoding.js';
export { FileSearch, type FoundFile, type SearchOptions } from './file-search.js';
export { disk, readSettingsFile } from './file-system.js';
export { ignoredByGit, leftOutUnder } from './git-ignored.js';
export { absolutePath, displayPath, portablePath } from './paths.js';
export { readTextFile, readTextStream } from './read.js';
export { isTopOfRepository, seemsPlain, topsAround } from './tops.js';
export { PartialWriteError, rewriteTextFile, rewriteTextFiles } from './write.js';
