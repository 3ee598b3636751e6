# The example policies do not apply to the other examples, unless you pass them with --policy.
environments:
  - paths: [policies]
  # Only the embedded controller follows a RolloutPlan.
  - paths: [rollouts]
    openyurtVersion: embedded
