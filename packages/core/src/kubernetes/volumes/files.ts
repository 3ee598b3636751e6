import type {
  ConfigMapVolumeSource,
  DownwardAPIVolumeFile,
  KeyToPath,
  SecretVolumeSource,
  VolumeProjection,
} from '@yurt-toolkit/schemas';
import { checkDownwardApi } from '../downward-api.js';
import { checkOneOf, checkRange, checkRequired, checkUnique } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkFilePath } from '../paths.js';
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
  secret: (source, field) => checkKeyVolume(source, field, 'secretName'),
  configMap: (source, field) => checkKeyVolume(source, field, 'name'),
  downwardAPI(source, field) {
    checkMode(source.defaultMode, field.at('defaultMode'));
    field.each('items', source.items, checkDownwardFile);
  },
  projected(source, field) {
    checkMode(source.defaultMode, field.at('defaultMode'));
    const paths = new Map<string, Field>();
    field.each('sources', source.sources, (projection, item) =>
      checkProjection(projection, item, paths),
    );
  },
} satisfies Partial<SourceChecks>;

function checkKeyVolume(
  source: SecretVolumeSource & ConfigMapVolumeSource,
  field: Field,
  nameKey: 'secretName' | 'name',
): void {
  checkRequired(source, field, [nameKey]);
  checkMode(source.defaultMode, field.at('defaultMode'));
  field.each('items', source.items, checkKeyFile);
}

function checkProjection(
  projection: VolumeProjection,
  item: Field,
  paths: Map<string, Field>,
): void {
  const kind = checkOneOf(projection, item, projections);
  if (kind === undefined) return;
  const field = item.at(kind);
  if (kind === 'serviceAccountToken') {
    const { path, expirationSeconds: seconds } = projection.serviceAccountToken ?? {};
    checkRange(seconds, field.at('expirationSeconds'), shortestTokenSeconds, longestTokenSeconds);
    if (!path || field.has('tokenPathIsChecked')) checkFilePath(path, field.at('path'));
    return;
  }
  if (kind === 'downwardAPI') field.each('items', projection.downwardAPI?.items, checkDownwardFile);
  else {
    checkRequired(projection[kind] ?? {}, field, ['name']);
    field.each('items', projection[kind]?.items, checkKeyFile);
  }
  field.each<{ path?: string }>('items', projection[kind]?.items, ({ path }, file) => {
    if (path) checkUnique(path, file.at('path'), paths, 'path', 'duplicate-path');
  });
}

function checkKeyFile(file: KeyToPath, field: Field): void {
  checkRequired(file, field, ['key']);
  checkFilePath(file.path, field.at('path'));
  checkMode(file.mode, field.at('mode'));
}

function checkDownwardFile(file: DownwardAPIVolumeFile, field: Field): void {
  checkFilePath(file.path, field.at('path'));
  checkMode(file.mode, field.at('mode'));
  checkOneOf(file, field, fileContents);
  checkDownwardApi(file, field, 'volume');
}

function checkMode(mode: number | undefined, field: Field): void {
  if (mode === undefined || (mode >= 0 && mode <= 0o777)) return;
  const cause = `${mode} is not a file mode`;
  if (/^[0-7]{3}$/.test(String(mode))) {
    const decimal = parseInt(String(mode), 8);
    const message = `${cause}: without a leading zero it is read as decimal. Write 0${mode}, or ${decimal} in decimal.`;
    field.report('invalid-file-mode', message, { repair: field.changeTo(decimal) });
  } else {
    const message = `${cause}. Use 0 to 0777 in octal, which is 0 to 511 in decimal.`;
    field.report('invalid-file-mode', message);
  }
}
