export { decode } from './decode.js';
export { componentSets, renderInPools } from './components.js';
export { type ComponentSet, type EdgexObject, topologyPoolFor } from './edgex-objects.js';
export { type EdgexPlan, type Installation, planEdgex } from './edgex-plan.js';
export { wellKnownKeys } from './keys.js';
export { choosePools, type Pool } from './pools.js';
export { render, type RenderOptions, selectedPools } from './render.js';
export type { Origin, RenderedObject, Rendering, RenderProblem, Workload } from './rendering.js';
export {
  isBetaSet,
  isRenderable,
  ownsObjects,
  type Template,
  templateOf,
  type WorkloadResource,
} from './resource.js';
export { type Revision, revisionOf, samePodTemplate } from './revision.js';
export { unfold } from './stored-form.js';
