import type { CatalogueSection } from '../../model/index.js';

export const severalKinds = {
  'missing-nodepool': {
    severity: 'warning',
    summary: 'A NodePool is named that does not exist.',
    explanation:
      'Nothing runs in a pool that is absent. Offline this is reported only when the input holds other NodePools, since pools are often kept elsewhere. Against a cluster it is an error where a webhook refuses the object.',
  },
  'no-pool-listed': {
    severity: 'warning',
    summary: 'A PlatformAdmin or YurtIngress lists no pool.',
    explanation: 'It is accepted, and runs nothing anywhere. List at least one NodePool.',
  },
  'pool-already-taken': {
    severity: 'error',
    summary: 'Two PlatformAdmins, or two YurtIngresses, list the same pool.',
    explanation:
      'The webhook refuses the second. OpenYurt 1.6 and 1.7 run no webhook for PlatformAdmins, so there it is a warning: the pool gets two EdgeX installations.',
  },
  'repeated-entry': {
    severity: 'warning',
    summary: 'A list names the same pool, component, endpoint or port twice.',
    explanation:
      'The resource is accepted, but the second entry adds nothing, and usually stands where another name was meant.',
  },
  'lost-in-conversion': {
    severity: 'warning',
    summary: "The release's conversion to its stored version silently drops a setting.",
    explanation:
      'The API server accepts the older version and stores the newer one, without what that conversion leaves out. Write the version that the release stores.',
  },
  'overwritten-field': {
    severity: 'warning',
    summary: 'The webhook replaces what the field says.',
    explanation:
      'The selectors of NodePools and Gateways, the type label of a pool, and the name and namespace of a static pod are all derived from the resource itself. What you wrote is discarded without a message.',
  },
  'ignored-setting': {
    severity: 'warning',
    summary: 'A setting is accepted, but nothing reads it here.',
    explanation:
      'Either the release never reads the field, or another field turns it off. The message says which.',
  },
  'change-not-applied': {
    severity: 'warning',
    summary: 'An update is accepted, but the controller does not carry it out.',
    explanation:
      "A PlatformAdmin's version, security and removed pools, a YurtStaticSet's file name alone, and an unmanaged device keep running as they were. The message gives the way to apply the change.",
  },
  'immutable-field': {
    severity: 'error',
    summary: 'An update changes something that a pool or its node keeps for life.',
    explanation:
      "The webhooks refuse a new type, hostNetwork or interConnectivity on a NodePool, and a new value in a node's pool label. Create another pool, and move the nodes there.",
  },
  'stored-object-invalid': {
    severity: 'error',
    summary: 'The webhook refuses the update because of the object that it would replace.',
    explanation:
      'The webhooks of YurtStaticSet, of Gateway in 1.3 and of PlatformAdmin in 1.4 and 1.5 judge the stored object too. One that is invalid, for example because its pool is gone, cannot be corrected by an update.',
  },
  'name-too-long-for-label': {
    severity: 'error',
    summary: "A NodePool's or Gateway's name is too long to be a label value.",
    explanation:
      'Nodes join by carrying the name in a label, which takes 63 characters. A longer name is accepted, but no node can ever join.',
  },
  'written-by-controller': {
    severity: 'warning',
    summary: 'A NodeBucket or PoolService was written or edited by hand.',
    explanation:
      'Controllers derive these from nodes and Services, and overwrite or ignore any others. Edit what they are derived from. An export from a cluster, which has its owner, is not reported.',
  },
} as const satisfies CatalogueSection;
