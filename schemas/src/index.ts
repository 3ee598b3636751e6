export type { KindDefinition, PrinterColumn } from './definition.js';
export { isDateTime } from './formats.js';
export type * from './generated/types.js';
export { definitions, definitionsOf, findDefinition } from './kinds/index.js';
export { kubernetesShape, type KubernetesTypeName } from './kubernetes.js';
export { hasField, inRange, isRequired, releasesIn } from './releases/availability.js';
export { hasTrait, type TraitName } from './releases/traits/index.js';
export * from './releases/versions.js';
export type * from './shape.js';
