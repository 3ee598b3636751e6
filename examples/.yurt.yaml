# The example policies do not apply to the other examples, unless you pass them with --policy.
environments:
  - paths: [policies]
