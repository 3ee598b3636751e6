export { createScope } from './create.js';
export { identityOf } from './identity.js';
export type { Scope, ScopeEntry } from './scope.js';
