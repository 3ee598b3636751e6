import { joinWords, ownValue, quote, suggestOr, UserError } from '@yurt-toolkit/core/model';
import { embeddedKinds, type Kind } from '@yurt-toolkit/schemas';

/** Every controller of upstream's manager from 1.3 on: its alias, and its name less `-controller`. */
const upstreamControllers: Readonly<Record<string, string | undefined>> = {
  nodepool: 'nodepool',
  yurtappset: 'yurt-app-set',
  yurtappdaemon: 'yurt-app-daemon',
  yurtappoverrider: 'yurt-app-overrider',
  yurtstaticset: 'yurt-static-set',
  platformadmin: 'platform-admin',
  nodelifecycle: 'node-life-cycle',
  nodebucket: 'node-bucket',
  loadbalancerset: 'load-balancer-set',
  csrapprover: 'csr-approver',
  daemonpodupdater: 'daemon-pod-updater',
  podbinding: 'pod-binding',
  delegatelease: 'delegate-lease',
  yurtcoordinatorcert: 'yurt-coordinator-cert',
  servicetopologyendpoints: 'service-topology-endpoints',
  servicetopologyendpointslices: 'service-topology-endpointslice',
  gatewaypickup: 'gateway-pickup',
  gatewaydns: 'gateway-dns',
  gatewayinternalservice: 'gateway-internal-service',
  gatewaypublicservice: 'gateway-public-service',
  hubleader: 'hubleader',
  hubleaderconfig: 'hubleaderconfig',
  hubleaderrbac: 'hubleaderrbac',
  yurtnodeconversion: 'yurt-node-conversion',
  imagepreheat: 'image-preheat',
  ravenl3: undefined,
  servicetopology: undefined,
  poolcoordinatorcert: undefined,
};

/** The alias of each kind's controller. Ours have the same. */
const controllersByKind: Readonly<Record<string, string>> = {
  NodePool: 'nodepool',
  YurtAppSet: 'yurtappset',
  YurtAppDaemon: 'yurtappdaemon',
  YurtAppOverrider: 'yurtappoverrider',
  YurtStaticSet: 'yurtstaticset',
  PlatformAdmin: 'platformadmin',
  NodeBucket: 'nodebucket',
  PoolService: 'loadbalancerset',
  Gateway: 'gatewaypickup',
};

export const embeddedControllers = embeddedKinds.flatMap((kind) => controllerFor(kind) ?? []);

/** yurt-iot-dock brings and runs these, whichever manager there is. */
export const deviceKinds: readonly Kind[] = ['Device', 'DeviceService', 'DeviceProfile'];

export function isEmbeddedKind(kind: string): boolean {
  return embeddedKinds.some((each) => each === kind);
}

export function controllerFor(kind: string): string | undefined {
  return ownValue(controllersByKind, kind);
}

/** The ways in which `--controllers` may name a controller. */
export function namesOfController(alias: string): string[] {
  const canonical = upstreamControllers[alias];
  return canonical === undefined ? [alias] : [alias, `${canonical}-controller`];
}

export interface ControllerSelection {
  readonly enabled: readonly string[];
  /** Those of `enabled` that were asked for by name, and not through `*`. */
  readonly named: readonly string[];
  /** Upstream's controllers that were asked for by name, but that this product lacks. */
  readonly notProvided: readonly string[];
}

/** Reads upstream's grammar: the first `name` or `-name` decides, and `*` turns on the rest. */
export function selectControllers(
  list: readonly string[],
  provided: readonly string[],
): ControllerSelection {
  const items = list.flatMap((entry) => entry.split(',')).map((item) => item.trim());
  const decisions = new Map<string, boolean>();
  for (const item of items.filter((written) => written !== '' && written !== '*')) {
    const alias = aliasOf(item.replace(/^-/, ''), provided);
    if (!decisions.has(alias)) decisions.set(alias, !item.startsWith('-'));
  }
  const others = items.includes('*') || items.every((item) => item === '');
  const wanted = [...decisions].filter(([, on]) => on).map(([alias]) => alias);
  return {
    enabled: provided.filter((alias) => decisions.get(alias) ?? others),
    named: wanted.filter((alias) => provided.includes(alias)),
    notProvided: wanted.filter((alias) => !provided.includes(alias)),
  };
}

function aliasOf(name: string, provided: readonly string[]): string {
  const aliases = Object.keys(upstreamControllers);
  const alias = aliases.find((each) => namesOfController(each).includes(name));
  if (alias !== undefined) return alias;
  const advice = `Use ${joinWords([...provided, '*'], 'or')}, with "-" before a name to leave it out.`;
  const nextStep = suggestOr(name, aliases, advice);
  throw new UserError(`There is no controller named ${quote(name)}. ${nextStep}`);
}
