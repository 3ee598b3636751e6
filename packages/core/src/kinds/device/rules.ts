import type { DeviceV1alpha1, ResourceOfKind } from '@yurt-toolkit/schemas';
import type { Field } from '../../kubernetes/index.js';
import { deepEqual, ownValue, quote, suggestOr } from '../../model/index.js';
import { checkPoolExists, checkUnenforcedChoice, specOf } from '../shared/checks.js';
import { lookupBy } from '../shared/lookup.js';
import { relatedTo, relatedToMeant, type Rule } from '../shared/rule.js';
import type { Scope, ScopeEntry } from '../shared/scope.js';
import { checkDeviceProfile } from './rules-profile.js';

type Managed = ResourceOfKind<'Device' | 'DeviceService'>;
type Referred = ResourceOfKind<'DeviceProfile' | 'DeviceService'>;

const edgexNameLabel = 'yurt-iot-dock/edgex-object.name';

const inPool = lookupBy<Referred>(({ spec }) => [spec?.nodePool ?? '']);
const withEdgexName = lookupBy<Referred>((object) => [edgexNameOf(object)]);

function edgexNameOf({ metadata }: Referred): string {
  return ownValue(metadata.labels, edgexNameLabel) ?? metadata.name ?? '';
}

const checkDockPool: Rule<Managed | Referred> = ({ kind, spec }, context) => {
  const field = specOf(context).at('nodePool');
  if (spec?.nodePool) {
    const consequence = `no yurt-iot-dock sends this ${kind} to EdgeX`;
    checkPoolExists(spec.nodePool, field.path, context, { consequence });
  } else {
    field.missing(`Each yurt-iot-dock skips a ${kind} that does not name its pool, so name one.`);
  }
};

const checkManaged: Rule<Managed> = ({ kind, spec }, context) => {
  const field = specOf(context);
  checkUnenforcedChoice(spec?.adminState, field.at('adminState'), ['UNLOCKED', 'LOCKED']);
  const before = context.previous?.spec;
  if (before === undefined || spec?.managed) return;
  if (deepEqual({ ...spec, managed: undefined }, { ...before, managed: undefined })) return;
  const message = `Changes to a ${kind} reach EdgeX only while it is managed. Set "managed: true".`;
  field.at('managed').report('change-not-applied', message);
};

const checkDevice: Rule<DeviceV1alpha1> = ({ spec }, context) => {
  if (spec === undefined) return;
  const { scope } = context;
  const field = specOf(context);
  checkUnenforcedChoice(spec.operatingState, field.at('operatingState'), ['UP', 'DOWN', 'UNKNOWN']);
  const { nodePool, serviceName, profileName, deviceProperties = {} } = spec;
  if (!nodePool) return;
  findInEdgex('DeviceService', serviceName, nodePool, field.at('serviceName'), scope);
  const profile = findInEdgex(
    'DeviceProfile',
    profileName,
    nodePool,
    field.at('profileName'),
    scope,
  );
  if (profile?.resource.kind !== 'DeviceProfile') return;

  const { deviceResources = [], deviceCommands = [] } = profile.resource.spec ?? {};
  const offered = new Set([...deviceResources, ...deviceCommands].map(({ name }) => name));
  const related = relatedTo(profile, 'The DeviceProfile.');
  for (const [key, { name }] of Object.entries(deviceProperties)) {
    if (offered.has(name)) continue;
    const message = `The profile ${quote(profileName)} has no resource or command ${quote(name)}. ${suggestOr(name, offered, 'Add it there.')}`;
    field
      .at('deviceProperties', key, 'name')
      .report('unknown-device-reference', message, { related });
  }
};

/** The object may exist in EdgeX alone, so input with none of its kind says nothing. */
function findInEdgex(
  kind: Referred['kind'],
  name: string,
  pool: string,
  field: Field,
  scope: Scope,
): ScopeEntry<Referred> | undefined {
  if (!name) {
    field.missing(`Name the ${kind} as EdgeX knows it.`);
    return undefined;
  }
  const all: readonly ScopeEntry<Referred>[] = scope.all(kind);
  const found = withEdgexName(inPool(all, pool), name)[0];
  if (found !== undefined || all.length === 0) return found;
  const sameName = inPool(all, pool).find(({ resource }) => resource.metadata.name === name);
  const next = sameName
    ? `Use its name in EdgeX, ${quote(edgexNameOf(sameName.resource))}.`
    : 'Unless EdgeX already has it, add it or correct the name.';
  const message = `No ${kind} in the pool ${quote(pool)} has the EdgeX name ${quote(name)}. ${next}`;
  const byName = new Map(inPool(all, pool).map((one) => [edgexNameOf(one.resource), one]));
  const related = sameName
    ? relatedTo(sameName, `The ${kind}.`)
    : relatedToMeant(name, byName.keys(), (meant) => byName.get(meant));
  field.report('unknown-device-reference', message, { related });
  return undefined;
}

export const deviceRules = [checkDockPool, checkManaged, checkDevice];
export const deviceServiceRules = [checkDockPool, checkManaged];
export const deviceProfileRules = [checkDockPool, checkDeviceProfile];
