import type { Kind, ResourceOfKind } from '@yurt-toolkit/schemas';
import type { Rule } from '../rule.js';
import { checkOverrider } from './overrider.js';
import { checkWorkloadResource } from './resource.js';

export const workloadRules: { readonly [K in Kind]?: readonly Rule<ResourceOfKind<K>>[] } = {
  YurtAppSet: [checkWorkloadResource],
  UnitedDeployment: [checkWorkloadResource],
  YurtAppDaemon: [checkWorkloadResource],
  YurtAppOverrider: [checkOverrider],
};
