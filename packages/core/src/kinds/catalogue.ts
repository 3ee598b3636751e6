import { kubernetes } from '../kubernetes/catalogue/index.js';
import { entriesOf, type Finding } from '../model/index.js';
import { identity } from '../schema/identify/catalogue.js';
import { structure } from '../schema/structure/catalogue.js';
import { appDaemon } from './app-daemon/catalogue.js';
import { appOverrider } from './app-overrider/catalogue.js';
import { appSet } from './app-set/catalogue.js';
import { beside } from './beside/catalogue.js';
import { device } from './device/catalogue.js';
import { gateway } from './gateway/catalogue.js';
import { namespace } from './namespace/catalogue.js';
import { nodePool } from './node-pool/catalogue.js';
import { platformAdmin } from './platform-admin/catalogue.js';
import { policies } from './policy/catalogue.js';
import { rolloutPlan } from './rollout-plan/catalogue.js';
import { severalKinds } from './shared/catalogue.js';
import { workloads } from './shared/workload-rules/catalogue.js';
import { staticSet } from './static-set/catalogue.js';
import { wellKnownKeys } from './well-known-keys/catalogue.js';

/** The rules that judge a resource's value, under the headings that the documentation gives them. */
export const resourceSections = {
  'Kinds and versions': identity,
  'Fields and types': structure,
  'Kubernetes validation': kubernetes,
  'Workloads across pools': workloads,
  'The namespace of a workload': namespace,
  'Your own policies': policies,
  'The objects beside a set': beside,
  'YurtAppSet and UnitedDeployment': appSet,
  YurtAppDaemon: appDaemon,
  YurtAppOverrider: appOverrider,
  RolloutPlan: rolloutPlan,
  NodePool: nodePool,
  YurtStaticSet: staticSet,
  Gateway: gateway,
  PlatformAdmin: platformAdmin,
  Devices: device,
  'Several kinds': severalKinds,
  "OpenYurt's labels and annotations": wellKnownKeys,
};

const entries = entriesOf(resourceSections);

/** Whether a finding of one of these rules is an error, before any settings change that. */
export function isError({ rule, severity }: Finding): boolean {
  return (severity ?? entries[rule]?.severity) === 'error';
}
