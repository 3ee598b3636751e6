import type { Kind, ResourceOfKind } from '@yurt-toolkit/schemas';
import { checkOverrider } from '../../app-overrider/rules.js';
import type { Rule } from '../rule.js';
import { checkWorkloadResource } from './resource.js';

export const workloadRules: { readonly [K in Kind]?: readonly Rule<ResourceOfKind<K>>[] } = {
  YurtAppSet: [checkWorkloadResource],
  UnitedDeployment: [checkWorkloadResource],
  YurtAppDaemon: [checkWorkloadResource],
  YurtAppOverrider: [checkOverrider],
};
