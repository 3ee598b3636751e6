// The public API, `yurt-toolkit/core`. What is exported here stays in every later release.
export { catalogue as rules } from '@yurt-toolkit/core/engine';
export {
  type CatalogueEntry,
  type Diagnostic,
  type Fix,
  LimitError,
  type Location,
  type RelatedLocation,
  type RuleId,
  type Severity,
  type TextEdit,
  UserError,
} from '@yurt-toolkit/core/model';
export { diff, type DiffResult, type PoolChange } from './diff.js';
export {
  migrate,
  type MigrateOptions,
  type MigrateResult,
  type MigratedResource,
} from './migrate.js';
export type { Input, Manifests, Rewritten, TargetOptions, ValidateOptions } from './options.js';
export { applyDefaults, render, type RenderResult } from './render.js';
export { fix, type FixResult, validate, type ValidationResult } from './validate.js';
