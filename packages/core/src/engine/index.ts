export {
  analyseDocument,
  countObjects,
  type DocumentAnalysis,
  moveAnalysis,
  type PlacedObject,
  scopeEntries,
} from './analyse-document.js';
export { analyseObject, type ObjectAnalysis } from './analyse-object.js';
export { Definitions } from './definitions.js';
export { diagnose, type DiagnoseOptions, type Review } from './diagnose.js';
export { fixText, isFixable } from './fix.js';
export {
  FileSummary,
  type PoolEntry,
  readIfPossible,
  scopeAmong,
  workloadsAmong,
  subjectNames,
} from './summary.js';
export { locationOf, Locator } from './locator.js';
export {
  checkObject,
  type ObjectCheck,
  type RatedFinding,
  severityOf,
  type CheckContext,
} from './run-rules.js';
export { analyseFile, analyseSource, type FileAnalysis, type Source } from './source.js';
export {
  type FileReport,
  validateSources,
  type ValidateSourcesOptions,
} from './validate-sources.js';
export { catalogue, catalogueSections, isRuleId } from './catalogue.js';
export {
  type Applying,
  filledIn,
  fillsNothing,
  leavesVariables,
  isExempt,
  noVariables,
  substituted,
  type Variables,
} from './kustomize/applying.js';
export { Build } from './kustomize/build.js';
export { historiesOf } from './kustomize/history.js';
export { isRuleOfForm, diagnoseFragment } from './kustomize/fragment.js';
export { diagnoseAlone, diagnoseInput } from './kustomize/input.js';
export {
  type FieldsPlace,
  type Kustomization,
  type Patch,
  within,
  type Written,
} from './kustomize/model.js';
