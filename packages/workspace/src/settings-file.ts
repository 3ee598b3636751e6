import { catalogue, isRuleId } from '@yurt-toolkit/core/catalogue';
import { parseKubernetesVersion, parseOpenYurtVersion } from '@yurt-toolkit/core/identify';
import { LineIndex, parseTree, type Position } from '@yurt-toolkit/core/locate';
import {
  type Anchor,
  isList,
  isObject,
  joinWords,
  type Path,
  quote,
  type Settings,
  type Severity,
  suggest,
  UserError,
} from '@yurt-toolkit/core/model';
import { readDocument, splitDocuments } from '@yurt-toolkit/core/read';
import { compileIgnorePattern } from './ignore-patterns.js';

export const settingsFileName = '.yurt.yaml';

const keys = ['openyurtVersion', 'kubernetesVersion', 'rules', 'ignore'];
const levels = ['error', 'warning', 'info', 'off'] as const;

export interface SettingsFile {
  readonly settings: Partial<Settings>;
  readonly ignore: readonly RegExp[];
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
  const [first, second] = splitDocuments(name, text)
    .map((document) => ({ ...document, ...readDocument(document.text) }))
    .filter(({ value }) => value !== null);
  if (first === undefined) return { settings: {}, ignore: [] };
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
  if (!isObject(value)) {
    throw new SettingError([], `Settings must be a map of ${joinWords(keys, 'or')}.`);
  }
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown !== undefined) {
    const advice = didYouMean(unknown, keys) ?? `Use ${joinWords(keys, 'or')}.`;
    throw new SettingError([unknown], `${quote(unknown)} is not a setting. ${advice}`, 'key');
  }
  const openyurt = checkVersion(value, 'openyurtVersion', text, parseOpenYurtVersion);
  const kubernetes = checkVersion(value, 'kubernetesVersion', text, parseKubernetesVersion);
  const rules = checkRules(value.rules ?? {});
  return { settings: { openyurt, kubernetes, rules }, ignore: checkIgnore(value.ignore ?? []) };
}

function checkVersion<T>(
  settings: Record<string, unknown>,
  key: string,
  text: string,
  parse: (text: string) => T,
): T | undefined {
  const value = settings[key];
  if (value === undefined || value === null) return undefined;
  try {
    // YAML reads 1.30 as the number 1.3, so only the text says what was meant.
    return parse(typeof value === 'string' ? value : typedValue(text, [key]));
  } catch (error) {
    throw error instanceof UserError ? new SettingError([key], error.message) : error;
  }
}

function typedValue(text: string, path: Path): string {
  const { start, end } = parseTree(text).spanOf(path, 'value');
  return text.slice(start, end);
}

function checkRules(rules: unknown): Settings['rules'] {
  const choices = joinWords(levels, 'or');
  if (!isObject(rules)) {
    throw new SettingError(['rules'], `"rules" must map rule ids to ${choices}.`, 'key');
  }
  const severities: Record<string, Severity | 'off'> = {};
  for (const [rule, value] of Object.entries(rules)) {
    const path = ['rules', rule];
    if (!isRuleId(rule)) throw new SettingError(path, unknownRuleMessage(rule), 'key');
    // Kubernetes' YAML reads a bare `off` as false.
    const level = value === false ? 'off' : levels.find((known) => known === value);
    if (level === undefined) throw new SettingError(path, `Set ${quote(rule)} to ${choices}.`);
    severities[rule] = level;
  }
  return severities;
}

function checkIgnore(patterns: unknown): RegExp[] {
  if (!isList(patterns)) {
    const message = '"ignore" must be a list of paths. Start each with "- ".';
    throw new SettingError(['ignore'], message, 'key');
  }
  return patterns.map((pattern, index) => {
    const path = ['ignore', index];
    if (typeof pattern !== 'string' || pattern === '') {
      throw new SettingError(path, 'An entry of "ignore" must be a path. Put it in quotes.');
    }
    if (/^!|[[\]{}\\]/.test(pattern)) {
      const message = `${quote(pattern)} is not a supported pattern. Use "/" between folders, and only the wildcards "*", "**" and "?".`;
      throw new SettingError(path, message);
    }
    return compileIgnorePattern(pattern);
  });
}

export function unknownRuleMessage(rule: string): string {
  const advice = didYouMean(rule, Object.keys(catalogue)) ?? '"kubectl yurt explain" lists them.';
  return `${quote(rule)} is not a rule. ${advice}`;
}

function didYouMean(typed: string, candidates: readonly string[]): string | undefined {
  const likely = suggest(typed, candidates);
  return likely && `Did you mean ${quote(likely.word)}?`;
}
