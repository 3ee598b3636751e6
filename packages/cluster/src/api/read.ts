export {
  type Condition,
  conditionsOf,
  fieldsOf,
  hasCondition,
  listAt,
  numberAt,
  textAt,
} from '@yurt-toolkit/core/live';
