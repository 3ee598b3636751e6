// Hands the caller's texts and objects to the project model, as files in memory.
import { analyseFile, type FileReport, type Source } from '@yurt-toolkit/core/engine';
import { readCatalogue } from '@yurt-toolkit/core/kinds';
import {
  defaultSettings,
  enforceNestingLimit,
  isList,
  isObject,
  LimitError,
  quote,
  type Settings,
  UserError,
} from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { environmentsOf, type ScopeInputs } from '../environments/divide.js';
import { memoryFileSystem } from '../file-system.js';
import { nodePoolsIn, requireDeclaredPools } from '../nodepools.js';
import { type Outcome, type Overlay, unbuilt } from '../overlays/overlay.js';
import { resolve } from '../paths.js';
import { policiesIn, requireDeclaredPolicies } from '../policies.js';
import { notesOn, type Project, reportsOn } from '../reports.js';
import { Repository } from '../repository.js';
import { type Request, select } from '../selection.js';
import { ProjectSettings, settingsReader, targetFlags } from '../settings/project-settings.js';
import { isSettingsFile, readRuleLevel } from '../settings/settings-file.js';
import type { Input, Rewritten, ValidateOptions } from './options.js';

export interface Texts {
  /** By the name that diagnostics give them. */
  readonly byName: ReadonlyMap<string, string>;
  /** Whether the names are paths, which decide how the files are taken. */
  readonly arePaths: boolean;
}

export interface OpenInput extends Project {
  readonly scopeInputs: ScopeInputs;
  readonly notes: readonly string[];
}

export function textsOf(input: Input, name = 'input'): Texts {
  if (isObject(input) && !('kind' in input) && 'files' in input) {
    if (!isPlainObject(input.files)) {
      throw new UserError(
        '"files" is not a plain object. Pass one that maps each path to its text.',
      );
    }
    const files = Object.entries(input.files);
    return {
      byName: new Map(files.map(([path, one]) => [path, textOf(one, path)])),
      arePaths: true,
    };
  }
  const named = isList(input)
    ? input.map((object, index) => [`${name}[${index}]`, object] as const)
    : [[name, input] as const];
  return {
    byName: new Map(named.map(([file, one]) => [file, textOf(one, file)])),
    arePaths: false,
  };
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function textOf(manifests: unknown, name: string): string {
  if (typeof manifests === 'string') return manifests;
  if (isList(manifests)) return joined(manifests.map((one) => textOf(one, name)));
  if (!isPlainObject(manifests)) {
    throw new UserError(
      `Cannot read ${name}: it is neither text nor a parsed object. Pass one of those.`,
    );
  }
  enforceNestingLimit(manifests);
  // A client sends an object as JSON, which leaves out undefined values and spells dates.
  return toYaml(JSON.parse(JSON.stringify(manifests)));
}

/** Only what the options set has a key, since that wins over a `.yurt.yaml`. */
export function settingsFrom(options: ValidateOptions): Partial<Settings> {
  const { rules = {} } = options;
  for (const [rule, level] of Object.entries(rules)) readRuleLevel(rule, level);
  return { ...targetFlags(options), rules };
}

export function repositoryOf(
  { byName, arePaths }: Texts,
  options: ValidateOptions,
  tops: string[],
): [Repository, string[]] {
  const names = new Map<string, string>();
  for (const name of byName.keys()) {
    const path = arePaths ? resolve('/', name) : `/${names.size}`;
    const twin = names.get(path);
    if (twin !== undefined)
      throw new UserError(`${quote(twin)} and ${quote(name)} are one path. Remove one.`);
    names.set(path, name);
  }
  const fileSystem = memoryFileSystem(
    new Map([...names].map(([path, name]) => [path, byName.get(name) ?? ''])),
  );
  const nameOf = (path: string): string => names.get(path) ?? (path.slice(1) || '.');
  const settings = new ProjectSettings(settingsReader(fileSystem, nameOf), settingsFrom(options));
  const paths = [...names.keys()].filter(
    (path) => !isSettingsFile(path) && !settings.ignoresFile(path),
  );
  return [new Repository({ fileSystem, settings, nameOf, tops }), paths];
}

/** With `together`, files are taken as they are, and not through their overlays. */
export function openInput(
  texts: Texts,
  options: ValidateOptions,
  { together }: Pick<Request, 'together'> = {},
): OpenInput {
  const asRepository = texts.arePaths && !together;
  const [repository, paths] = repositoryOf(texts, options, asRepository ? ['/'] : []);
  const files = paths.map((path) => repository.fileAt(path));
  const selection = select(repository, { files, asRepository, together });
  const outcomeOf = (overlay: Overlay): Outcome => unbuilt(overlay, 'the library runs no program');
  const notes: string[] = [];
  const warn = (message: string): void => void notes.push(message);
  requireDeclaredPools(selection, outcomeOf, warn);
  requireDeclaredPolicies(selection, warn);
  const project = { selection, environments: environmentsOf(selection, outcomeOf) };
  const scopeInputs = scopeInputsFrom(options, warn);
  return { ...project, scopeInputs, notes: [...notes, ...notesOn(project)] };
}

function scopeInputsFrom(options: ValidateOptions, warn: (message: string) => void): ScopeInputs {
  const { nodepools, edgexCatalogue } = options;
  const settings = { ...defaultSettings, ...settingsFrom(options) };
  const sourcesOf = (input: Input, name: string): Source[] =>
    [...textsOf(input, name).byName].map(([file, text]) => ({
      file,
      settings,
      read: () => text,
    }));
  const pools =
    nodepools === undefined
      ? []
      : nodePoolsIn(sourcesOf(nodepools, 'nodepools'), '"nodepools"', warn);
  const catalogue =
    edgexCatalogue && readCatalogue('"edgexCatalogue"', (file) => edgexCatalogue[file]);
  const given = options.policies;
  const policies =
    given === undefined ? [] : policiesIn(sourcesOf(given, 'policies'), '"policies"', warn);
  return { pools, policies, edgex: { catalogue } };
}

/** Throws `LimitError` if a part of the input is past a limit. */
export function check(input: OpenInput): FileReport[] {
  const reports = [...reportsOn(input, input.scopeInputs)];
  refuseUnread(reports);
  return reports;
}

export function refuseUnread(files: readonly { readonly failures: readonly string[] }[]): void {
  const failures = files.flatMap((file) => file.failures);
  if (failures.length > 0) throw new LimitError(failures.join('\n'));
}

/** A result without what an overlay makes could be mistaken for the whole. */
export function refuseOverlays({ environments }: OpenInput): void {
  const name = environments.find(({ outcome }) => outcome?.obstacle)?.outcome?.overlay.name;
  if (name === undefined) return;
  throw new UserError(
    `Cannot build ${name}: the library runs no program. Pass what "kustomize build" prints.`,
  );
}

export function rewritten({ byName, arePaths }: Texts): Rewritten {
  const manifests = [...byName].filter(([name]) => !(arePaths && isSettingsFile(name)));
  const objects = manifests
    .flatMap(([name, text]) => analyseFile(name, text, defaultSettings).documents)
    .flatMap((document) => document.objects.map(({ value }) => value))
    .filter(isObject);
  return {
    text: joined(manifests.map(([, text]) => text)),
    files: Object.fromEntries(byName),
    objects,
  };
}

function joined(texts: readonly string[]): string {
  if (texts.length === 1) return texts.join('');
  return texts.map((text) => `---\n${text}${text.endsWith('\n') ? '' : '\n'}`).join('');
}
