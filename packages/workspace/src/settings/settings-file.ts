import { catalogue, isRuleId } from '@yurt-toolkit/core/engine';
import { parseStandardVersion } from '@yurt-toolkit/core/kubernetes';
import {
  type Anchor,
  isList,
  isObject,
  joinWords,
  LimitError,
  type Path,
  quote,
  securityLevels,
  type SecurityStandard,
  type Settings,
  type Severity,
  type SourceDocument,
  suggestOr,
  UserError,
} from '@yurt-toolkit/core/model';
import { parseKubernetesVersion, parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import {
  LineIndex,
  parseTree,
  type Position,
  readDocument,
  type Reading,
  splitDocuments,
} from '@yurt-toolkit/core/yaml';
import ignore, { type Ignore } from 'ignore';

export const settingsFileName = '.yurt.yaml';

export const settingKeys = [
  'openyurtVersion',
  'kubernetesVersion',
  'podSecurity',
  'policies',
  'rules',
  'ignore',
  'variables',
  'environments',
] as const;
export const environmentKeys = [
  'paths',
  'nodepools',
  'openyurtVersion',
  'kubernetesVersion',
  'podSecurity',
  'policies',
] as const;
export const ruleLevels = ['error', 'warning', 'info', 'off'] as const;

export interface SettingsFile {
  readonly settings: Partial<Settings>;
  readonly ignore?: Ignore;
  readonly policies?: readonly string[];
  readonly environments?: readonly EnvironmentEntry[];
}

/** Its paths are as written: from the folder of the settings file. */
export interface EnvironmentEntry {
  readonly paths: readonly string[];
  readonly nodepools: readonly string[];
  readonly policies: readonly string[];
  readonly settings: Partial<Settings>;
}

/** A mistake in a settings file. Its message starts with the place, and `reason` is the rest. */
export class SettingsFileError extends UserError {
  constructor(
    name: string,
    readonly position: Position,
    readonly reason: string,
  ) {
    super(`${name}:${position.line}:${position.column}: ${reason}`);
  }
}

/** A mistake in the settings, before it is given a line. */
class SettingError extends Error {
  constructor(
    readonly path: Path,
    message: string,
    readonly anchor: Anchor = 'value',
  ) {
    super(message);
  }
}

/** Reads the text of a `.yurt.yaml`. The first mistake is thrown as a `UserError` at its line. */
export function parseSettingsFile(name: string, text: string): SettingsFile {
  const failure = (offset: number, message: string): UserError =>
    new SettingsFileError(name, new LineIndex(text).positionAt(offset), message);
  const read = (document: SourceDocument): Reading => {
    try {
      return readDocument(document.text);
    } catch (error) {
      throw error instanceof LimitError ? failure(document.offset, error.message) : error;
    }
  };
  const [first, second] = splitDocuments(name, text)
    .map((document) => ({ ...document, ...read(document) }))
    .filter(({ value }) => value !== null);
  if (first === undefined) return { settings: {} };
  if (second) throw failure(second.offset, 'Settings are one document. Remove the "---" above.');
  const [fault] = first.findings;
  if (fault) throw failure(first.offset + fault.span.start, fault.message);
  try {
    return checkSettings(first.value, first.text);
  } catch (error) {
    if (!(error instanceof SettingError)) throw error;
    const { start } = parseTree(first.text).spanOf(error.path, error.anchor);
    throw failure(first.offset + start, error.message);
  }
}

function checkSettings(value: unknown, text: string): SettingsFile {
  checkKeys(value, [], settingKeys);
  const rules = checkRules(value.rules ?? {});
  return {
    settings: {
      ...checkTarget(value, [], text),
      rules,
      declaredVariables: checkVariables(value.variables),
    },
    ignore: checkIgnore(value.ignore ?? []),
    policies: checkPaths(value.policies, ['policies']),
    environments: checkEnvironments(value.environments ?? [], text),
  };
}

function checkKeys(
  value: unknown,
  path: Path,
  known: readonly string[],
): asserts value is Record<string, unknown> {
  const choices = joinWords(known, 'or');
  const subject = path.length === 0 ? 'Settings' : 'An environment';
  if (!isObject(value)) throw new SettingError(path, `${subject} must be a map of ${choices}.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  const advice = suggestOr(unknown, known, `Use ${choices}.`);
  throw new SettingError(
    [...path, unknown],
    `${quote(unknown)} is not a setting. ${advice}`,
    'key',
  );
}

function checkEnvironments(entries: unknown, text: string): EnvironmentEntry[] {
  if (!isList(entries)) {
    const message = '"environments" must be a list. Start each with "- paths:".';
    throw new SettingError(['environments'], message, 'key');
  }
  return entries.map((entry, index) => {
    const path = ['environments', index];
    checkKeys(entry, path, environmentKeys);
    const paths = checkPaths(entry.paths, [...path, 'paths']);
    if (paths.length === 0) {
      throw new SettingError(path, 'An environment needs "paths". List its folders or files.');
    }
    const nodepools = checkPaths(entry.nodepools, [...path, 'nodepools']);
    const policies = checkPaths(entry.policies, [...path, 'policies']);
    return { paths, nodepools, policies, settings: checkTarget(entry, path, text) };
  });
}

function checkPaths(value: unknown, path: Path): string[] {
  return [value ?? []].flat().map((entry: unknown, index) => {
    if (typeof entry === 'string' && /^[^*?]+$/.test(entry)) return entry;
    const message =
      'This must be the path of a folder or a file, without wildcards. Name each one.';
    throw new SettingError(isList(value) ? [...path, index] : path, message);
  });
}

function checkTarget(map: Record<string, unknown>, path: Path, text: string): Partial<Settings> {
  const check = <T>(key: string, parse: (text: string) => T): T | undefined =>
    checkVersion(map[key], [...path, key], text, parse);
  return {
    openyurt: check('openyurtVersion', parseOpenYurtVersion),
    kubernetes: check('kubernetesVersion', parseKubernetesVersion),
    podSecurity: check('podSecurity', parseSecurityStandard),
  };
}

/** Reads it as Kubernetes' messages write it: `baseline`, or `restricted:v1.30`. */
function parseSecurityStandard(text: string): SecurityStandard {
  const [name, ...pinned] = text.split(':');
  const level = securityLevels.find((known) => known === name);
  const version = parseStandardVersion(pinned.length > 0 ? pinned.join(':') : 'latest');
  if (level && version !== undefined) return { level, version };
  throw new UserError(
    `${quote(text)} is not a Pod Security level. Use ${joinWords(securityLevels, 'or')}, with or without a version as in "restricted:v1.30".`,
  );
}

function checkVersion<T>(
  value: unknown,
  path: Path,
  text: string,
  parse: (text: string) => T,
): T | undefined {
  if (value === undefined || value === null) return undefined;
  try {
    // YAML reads 1.30 as the number 1.3, so only the text says what was meant.
    return parse(typeof value === 'string' ? value : typedValue(text, path));
  } catch (error) {
    throw error instanceof UserError ? new SettingError(path, error.message) : error;
  }
}

function typedValue(text: string, path: Path): string {
  const { start, end } = parseTree(text).spanOf(path, 'value');
  return text.slice(start, end);
}

function checkRules(rules: unknown): Settings['rules'] {
  const choices = joinWords(ruleLevels, 'or');
  if (!isObject(rules)) {
    throw new SettingError(['rules'], `"rules" must map rule ids to ${choices}.`, 'key');
  }
  const severities: Record<string, Severity | 'off'> = {};
  for (const [rule, value] of Object.entries(rules)) {
    const path = ['rules', rule];
    if (!isRuleId(rule)) throw new SettingError(path, unknownRuleMessage(rule), 'key');
    // Kubernetes' YAML reads a bare `off` as false.
    const level = value === false ? 'off' : ruleLevels.find((known) => known === value);
    if (level === undefined) throw new SettingError(path, `Set ${quote(rule)} to ${choices}.`);
    severities[rule] = level;
  }
  return severities;
}

function checkVariables(names: unknown): string[] | undefined {
  if (names === undefined || names === null) return undefined;
  return [names].flat().map((name: unknown, index) => {
    if (typeof name === 'string' && /^(\w+|\*)$/.test(name)) return name;
    const message = 'Write the name of a variable in quotes, as in "REPLICAS", or "*" for all.';
    throw new SettingError(isList(names) ? ['variables', index] : ['variables'], message);
  });
}

function checkIgnore(patterns: unknown): Ignore {
  if (!isList(patterns)) {
    const message = '"ignore" must be a list of paths. Start each with "- ".';
    throw new SettingError(['ignore'], message, 'key');
  }
  const lines = patterns.map((pattern, index) => {
    const path = ['ignore', index];
    if (typeof pattern !== 'string' || pattern === '') {
      throw new SettingError(path, 'An entry of "ignore" must be a path. Put it in quotes.');
    }
    if (/[{}\\]/.test(pattern)) {
      const message = `${quote(pattern)} is not a supported pattern. Use "/" between folders, and the wildcards of .gitignore.`;
      throw new SettingError(path, message);
    }
    return pattern.replace(/^\.\//, '/').replace(/^#/, '\\#');
  });
  return ignore({ ignorecase: false }).add(lines);
}

/** For a rule's severity that is given outside a settings file. Throws `UserError`. */
export function readRuleLevel(rule: string, value: unknown): Severity | 'off' {
  if (!isRuleId(rule)) throw new UserError(unknownRuleMessage(rule));
  const level = ruleLevels.find((known) => known === value);
  if (level) return level;
  throw new UserError(`Set ${quote(rule)} to ${joinWords(ruleLevels, 'or')}.`);
}

export function unknownRuleMessage(rule: string): string {
  const advice = suggestOr(rule, Object.keys(catalogue), '"kubectl yurt explain" lists them.');
  return `${quote(rule)} is not a rule. ${advice}`;
}

export function isSettingsFile(path: string): boolean {
  return `/${path}`.endsWith(`/${settingsFileName}`);
}
