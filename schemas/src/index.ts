export { isClean } from './clean.js';
export type { KindDefinition } from './definition.js';
export { isDateTime } from './formats.js';
export type * from './generated/types.js';
export * from './kinds/index.js';
export {
  findKubernetesKind,
  type KubernetesKind,
  kubernetesKinds,
  kubernetesShape,
} from './kubernetes.js';
export { hasField, isRequired } from './releases/availability.js';
export { hasTrait, type TraitName, traitNames } from './releases/traits/index.js';
export * from './releases/versions.js';
export type * from './shape.js';
