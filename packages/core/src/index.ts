// The public API, `yurt-toolkit/core`. What is exported here stays in every later release.
export { applyDefaults, render, type RenderResult } from './api/objects.js';
export type { TargetOptions, ValidateOptions } from './api/options.js';
export { fix, type FixResult, validate, type ValidationResult } from './api/text.js';
export { catalogue as rules } from './engine/index.js';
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
} from './model/index.js';
