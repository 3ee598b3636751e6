import type { Resource, Runtime } from '@yurt-toolkit/schemas';
import {
  analyseFile,
  type FileReport,
  scopeEntries,
  FileSummary,
  scopeAmong,
  validateSources,
} from '../engine/index.js';
import { type ClusterObjects, createScope, type Scope } from '../kinds/index.js';
import { type MigratedFile, migrateSources } from '../migrate/index.js';
import { defaultSettings, type Diagnostic, type Settings } from '../model/index.js';

export interface CheckOptions extends Partial<Settings> {
  /** Treats the input as all that a cluster holds. */
  complete?: boolean;
  /** Kubernetes' own objects on the cluster. With `complete` alone, it has none. */
  cluster?: ClusterObjects;
  /** The stored objects that the input updates. */
  stored?: string;
  /** Gives the findings of a migration to this release, instead of those of validation. */
  migrate?: Runtime | undefined;
}

function settingsOf({ openyurt, kubernetes, rules, literal, podSecurity }: CheckOptions): Settings {
  return {
    literal,
    podSecurity,
    openyurt: openyurt ?? defaultSettings.openyurt,
    kubernetes: kubernetes ?? defaultSettings.kubernetes,
    rules: rules ?? defaultSettings.rules,
  };
}

function entriesOf(yaml: string, options: CheckOptions) {
  return analyseFile('test.yaml', yaml, settingsOf(options)).documents.flatMap(scopeEntries);
}

export function resourcesOf(yaml: string, options: CheckOptions = {}): Resource[] {
  return entriesOf(yaml, options).map(({ resource }) => resource);
}

export function scopeOf(yaml: string, options: CheckOptions = {}): Scope {
  return createScope(entriesOf(yaml, options), options);
}

export function reportOn(yaml: string, options: CheckOptions = {}, fix = false): FileReport {
  const stored = scopeOf(options.stored ?? '', options);
  const previous = ({ kind, metadata }: Resource) =>
    stored.find(kind, metadata.name ?? '', metadata.namespace)?.resource;
  const source = { file: 'test.yaml', settings: settingsOf(options), read: () => yaml };
  const { complete, cluster = complete ? { objects: [], hasRead: () => true } : undefined } =
    options;
  const scope = scopeAmong([new FileSummary(source)], [], { complete, cluster });
  const [report] = validateSources([source], { scope, previous, fix });
  return report!;
}

/** Every diagnostic for a text, those of severity `info` too. */
export function check(yaml: string, options: CheckOptions = {}): readonly Diagnostic[] {
  if (options.migrate) return migrated(yaml, options.migrate, options).diagnostics;
  return reportOn(yaml, options, false).diagnostics;
}

/** A text's migration to a release. */
export function migrated(yaml: string, to: Runtime, options: CheckOptions = {}): MigratedFile {
  const source = { file: 'test.yaml', settings: settingsOf(options), read: () => yaml };
  return migrateSources([source], { to, allowLoss: true })[0]!;
}

/** The errors and warnings for a text, each as `line severity rule`. */
export function problems(yaml: string, options: CheckOptions = {}): string[] {
  return check(yaml, options)
    .filter(({ severity }) => severity !== 'info')
    .map(({ line, severity, rule }) => `${line} ${severity} ${rule}`);
}

/** The text as `--fix` would leave it. */
export function fixed(yaml: string, options: CheckOptions = {}): string {
  return reportOn(yaml, options, true).text;
}
