import type { DownwardAPIVolumeFile, KeyToPath, VolumeProjection } from '@yurt-toolkit/schemas';
import { checkFieldRef, checkResourceFieldRef } from '../downward-api.js';
import { checkOneOf, checkRange, checkRequired, checkUnique } from '../fields.js';
import { checkFilePath } from '../paths.js';
import type { Site } from '../site.js';
import type { SourceChecks } from './source.js';

const projections = {
  fields: ['secret', 'configMap', 'downwardAPI', 'serviceAccountToken'],
  optional: true,
} as const;
const fileContents = { fields: ['fieldRef', 'resourceFieldRef'] } as const;
const shortestTokenSeconds = 600;
const longestTokenSeconds = 2 ** 32;

/** The volumes whose files the kubelet writes from objects of the API. */
export const fileSources = {
  secret(source, site) {
    checkRequired(source, site, ['secretName']);
    checkMode(source.defaultMode, site.at('defaultMode'));
    site.each('items', source.items, checkKeyFile);
  },
  configMap(source, site) {
    checkRequired(source, site, ['name']);
    checkMode(source.defaultMode, site.at('defaultMode'));
    site.each('items', source.items, checkKeyFile);
  },
  downwardAPI(source, site) {
    checkMode(source.defaultMode, site.at('defaultMode'));
    site.each('items', source.items, checkDownwardFile);
  },
  projected(source, site) {
    checkMode(source.defaultMode, site.at('defaultMode'));
    const paths = new Map<string, Site>();
    site.each('sources', source.sources, (projection, item) =>
      checkProjection(projection, item, paths),
    );
  },
} satisfies Partial<SourceChecks>;

function checkProjection(projection: VolumeProjection, item: Site, paths: Map<string, Site>): void {
  const kind = checkOneOf(projection, item, projections);
  if (kind === undefined) return;
  const site = item.at(kind);
  if (kind === 'serviceAccountToken') {
    const { path, expirationSeconds } = projection.serviceAccountToken ?? {};
    checkRange(
      expirationSeconds,
      site.at('expirationSeconds'),
      shortestTokenSeconds,
      longestTokenSeconds,
    );
    if (!path || site.has('tokenPathIsChecked')) checkFilePath(path, site.at('path'));
    return;
  }
  if (kind === 'downwardAPI') site.each('items', projection.downwardAPI?.items, checkDownwardFile);
  else {
    checkRequired(projection[kind] ?? {}, site, ['name']);
    site.each('items', projection[kind]?.items, checkKeyFile);
  }
  site.each<{ path?: string }>('items', projection[kind]?.items, ({ path }, file) => {
    if (path) checkUnique(path, file.at('path'), paths, 'path', 'duplicate-path');
  });
}

function checkKeyFile(file: KeyToPath, site: Site): void {
  checkRequired(file, site, ['key']);
  checkFilePath(file.path, site.at('path'));
  checkMode(file.mode, site.at('mode'));
}

function checkDownwardFile(file: DownwardAPIVolumeFile, site: Site): void {
  checkFilePath(file.path, site.at('path'));
  checkMode(file.mode, site.at('mode'));
  checkOneOf(file, site, fileContents);
  if (file.fieldRef) checkFieldRef(file.fieldRef, site.at('fieldRef'), 'volume');
  if (file.resourceFieldRef) {
    checkResourceFieldRef(file.resourceFieldRef, site.at('resourceFieldRef'), 'volume');
  }
}

function checkMode(mode: number | undefined, site: Site): void {
  if (mode === undefined || (mode >= 0 && mode <= 0o777)) return;
  const cause = `${mode} is not a file mode`;
  if (/^[0-7]{3}$/.test(String(mode))) {
    const decimal = parseInt(String(mode), 8);
    const message = `${cause}: without a leading zero it is read as decimal. Write 0${mode}, or ${decimal} in decimal.`;
    site.report('invalid-file-mode', message, { repair: site.changeTo(decimal) });
  } else {
    site.report(
      'invalid-file-mode',
      `${cause}. Use 0 to 0777 in octal, which is 0 to 511 in decimal.`,
    );
  }
}
