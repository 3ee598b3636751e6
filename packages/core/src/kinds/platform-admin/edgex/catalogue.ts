import { newestKubernetes } from '@yurt-toolkit/schemas';
import { isObject, type Path, quote, UserError, valueAt } from '../../../model/index.js';
import { plainNapa } from './napa.js';
import { listIn, Malformed, type Parts, PartsReader } from './parts.js';
import { readYaml } from './yaml.js';

/** What EdgeX's components are, in each edition: a version, with or without security. */
export interface EdgexCatalogue {
  /** The required components of each version that a loaded manifest lists. */
  readonly required: ReadonlyMap<string, readonly string[]>;
  parts(edition: string): Parts | undefined;
}

const secureSuffix = '-secure';

export function editionOf(version: string, security: boolean): string {
  return security ? version + secureSuffix : version;
}

export function versionOf(edition: string): string {
  return edition.endsWith(secureSuffix) ? edition.slice(0, -secureSuffix.length) : edition;
}

let napa: Parts | undefined;

export const builtInCatalogue: EdgexCatalogue = {
  required: new Map(),
  parts: (edition) => (edition === 'napa' ? (napa ??= plainNapa()) : undefined),
};

const manifestFile = 'manifest.yaml';
const partsFiles = [
  { file: 'config-nosecty.json', security: false },
  { file: 'config.json', security: true },
];

/**
 * Lays a folder in OpenYurt's format over the built-in catalogue. `read` gives the text of a file
 * in it, if there is one. Throws `UserError`.
 */
export function readCatalogue(
  folder: string,
  read: (file: string) => string | undefined,
): EdgexCatalogue {
  const within = <T>(file: string, interpret: (text: string) => T): T | undefined => {
    const text = read(file);
    try {
      return text === undefined ? undefined : interpret(text);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      throw new UserError(`Cannot use ${file} of the EdgeX catalogue ${folder}: ${error.message}`);
    }
  };
  const required = within(manifestFile, readManifest);
  const found = partsFiles.map(({ file, security }) =>
    within(file, (text) => readEditions(text, security, required ?? new Map())),
  );
  if (required === undefined || found.every((editions) => editions === undefined)) {
    throw new UserError(
      `${folder} is not an EdgeX catalogue. Pass a folder that holds ${manifestFile}, with config-nosecty.json, config.json or both.`,
    );
  }
  const editions = new Map(found.flatMap((each) => each ?? []));
  return { required, parts: (edition) => editions.get(edition) ?? builtInCatalogue.parts(edition) };
}

function readManifest(text: string): Map<string, string[]> {
  const entries = versionsIn(readYaml(text)).map((version, index): [string, string[]] => {
    const path = ['versions', index, 'requiredComponents'];
    const names = listIn(valueAt(version, ['requiredComponents']), path);
    return [
      nameIn(valueAt(version, ['name']), ['versions', index, 'name']),
      names.map((name, place) => nameIn(name, [...path, place])),
    ];
  });
  return new Map(entries);
}

function readEditions(
  text: string,
  security: boolean,
  required: EdgexCatalogue['required'],
): [string, Parts][] {
  const reader = new PartsReader({ openyurt: 'embedded', kubernetes: newestKubernetes });
  return versionsIn(readJson(text)).map((version, index) => {
    const path = ['versions', index];
    const name = nameIn(valueAt(version, ['versionName']), [...path, 'versionName']);
    // OpenYurt's secure hanoi has a component with an empty name, which nobody can ask for.
    const components = listIn(valueAt(version, ['components']), [...path, 'components']).filter(
      (component) => valueAt(component, ['name']) !== '',
    );
    const parts = reader.parts({ components, configMaps: valueAt(version, ['configMaps']) }, path);
    const described = new Set(parts.components.map((component) => component.name));
    const lacking = required.get(name)?.find((component) => !described.has(component));
    if (lacking !== undefined) {
      const complaint = `${quote(name)} lacks ${quote(lacking)}, which ${manifestFile} requires. Add it, or take it out there.`;
      throw new Malformed(path, complaint);
    }
    return [editionOf(name, security), parts];
  });
}

function readJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Malformed([], `It is not JSON (${String(error)}). Copy the file again.`);
  }
}

function versionsIn(file: unknown): unknown[] {
  const versions = listIn(isObject(file) ? file.versions : undefined, ['versions']);
  if (versions.length === 0) throw new Malformed(['versions'], 'List the EdgeX versions here.');
  return versions;
}

function nameIn(value: unknown, path: Path): string {
  if (typeof value !== 'string' || value === '') throw new Malformed(path, 'Write a name here.');
  return value;
}
