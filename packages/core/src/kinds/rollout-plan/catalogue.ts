import type { CatalogueSection } from '../../model/index.js';

export const rolloutPlan = {
  'invalid-rollout-plan': {
    severity: 'error',
    summary: 'A RolloutPlan has a value that no rollout can follow.',
    explanation:
      'The API server stores such a plan, but the controller then changes no pod template of any resource that names it. Each stage needs a name of its own, durations are written as "10m", and amounts as a number or as "25%".',
  },
  'stage-selects-nothing': {
    severity: 'warning',
    summary: 'A stage of a RolloutPlan gets no pool.',
    explanation:
      'An empty stage passes at once, without its soak or its approval, so the change goes straight on to the next. A pool belongs to the first stage that selects it, and a stage with neither "pools" nor "nodepoolSelector" takes all that remain.',
  },
  'missing-rollout-plan': {
    severity: 'warning',
    summary: 'A resource names a RolloutPlan that does not exist.',
    explanation:
      'The controller then leaves its pod templates as they are, and marks it as stalled. Against a cluster this is an error. Offline it is reported only if the input holds other plans.',
  },
  'rollout-plan-ignored': {
    severity: 'error',
    summary: "A resource names a RolloutPlan, but OpenYurt's manager runs it.",
    explanation:
      "Only the embedded controller follows a plan. OpenYurt's manager updates every pool at once. Where no target is set, this is a warning.",
  },
} as const satisfies CatalogueSection;
