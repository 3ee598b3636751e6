// The public API, `yurt-toolkit/core`. What is exported here stays in every later release.
export { type CatalogueEntry, catalogue as rules, type RuleId } from './catalogue/index.js';
export {
  type Diagnostic,
  type Fix,
  LimitError,
  type Location,
  type RelatedLocation,
  type Severity,
  type TextEdit,
  UserError,
} from './model/index.js';
export {
  fix,
  type FixResult,
  type TargetOptions,
  validate,
  type ValidateOptions,
  type ValidationResult,
} from './validate/validate-text.js';
