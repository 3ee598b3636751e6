// Writes the checksums and krew's manifest for the archives that were gathered in `release/`.
import { describeArchives } from './krew.js';

describeArchives('release', process.env.YURT_DOWNLOAD_URL);
