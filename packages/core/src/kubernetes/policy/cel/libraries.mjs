export {
  celEnv,
  celError,
  celFunc,
  celList,
  celMap,
  celMethod,
  CelScalar,
  isCelError,
  isCelList,
  isCelMap,
  listType,
  parse,
  plan,
} from '@bufbuild/cel';
export { strings } from '@bufbuild/cel/ext';
export { RE2JS } from 're2js';
