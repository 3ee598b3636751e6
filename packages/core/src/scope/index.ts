export { createScope, type ScopeOptions } from './create.js';
export { identityOf } from './identity.js';
export type { EdgexSupplies, Scope, ScopeEntry } from './scope.js';
