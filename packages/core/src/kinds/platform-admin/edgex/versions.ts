import { hasTrait, type Target } from '@yurt-toolkit/schemas';

/** Added to any version by the controller itself, when `spec.components` names it. */
export const iotDock = 'yurt-iot-dock';

export interface EdgexVersion {
  /** The code name that `spec.version` takes. */
  readonly name: string;
  /** EdgeX's own number for it. */
  readonly number: string;
  /** Deployed whether or not `spec.components` names them. */
  readonly required: readonly string[];
  readonly optional: readonly string[];
  /** Further optional components, which exist only with `security: true`. */
  readonly secure: readonly string[];
}

const core = ['edgex-core-command', 'edgex-core-consul', 'edgex-core-metadata', 'edgex-redis'];
const services = [
  'edgex-core-data',
  'edgex-device-rest',
  'edgex-device-virtual',
  'edgex-kuiper',
  'edgex-support-notifications',
  'edgex-support-scheduler',
];

/** What the secured services of EdgeX 2 and 3 wait for when they start. */
export const securityServices: readonly string[] = [
  'edgex-vault',
  'edgex-security-bootstrapper',
  'edgex-security-secretstore-setup',
];

const edgex1 = {
  required: core,
  optional: [...services, 'edgex-app-service-configurable-rules', 'edgex-sys-mgmt-agent'],
  secure: [
    'edgex-proxy',
    'edgex-secrets-setup',
    'edgex-security-bootstrap-database',
    'edgex-vault',
    'edgex-vault-worker',
    'kong',
    'kong-db',
  ],
};
const edgex2 = {
  required: core,
  optional: [...services, 'edgex-app-rules-engine', 'edgex-sys-mgmt-agent'],
  secure: [...securityServices, 'edgex-security-proxy-setup', 'edgex-kong', 'edgex-kong-db'],
};
const edgex2WithUi = { ...edgex2, optional: [...edgex2.optional, 'edgex-ui-go'] };
const edgex3 = {
  required: [...core, 'edgex-core-common-config-bootstrapper'],
  optional: [...services, 'edgex-app-rules-engine', 'edgex-ui-go'],
  secure: [...securityServices, 'edgex-security-proxy-setup', 'edgex-nginx', 'edgex-proxy-auth'],
};

const napa: EdgexVersion = { name: 'napa', number: '3.1', ...edgex3 };
const minnesota: EdgexVersion = { name: 'minnesota', number: '3.0', ...edgex3 };
const beforeNapa: readonly EdgexVersion[] = [
  minnesota,
  { name: 'levski', number: '2.3', ...edgex2WithUi },
  { name: 'kamakura', number: '2.2', ...edgex2WithUi },
  { name: 'jakarta', number: '2.1', ...edgex2WithUi },
  { name: 'ireland', number: '2.0', ...edgex2 },
  { name: 'hanoi', number: '1.3', ...edgex1 },
];

/** Every version that some release deploys, newest first. */
export const allEdgexVersions: readonly EdgexVersion[] = [napa, ...beforeNapa];

/** The versions that the target deploys, newest first. */
export function edgexVersions(target: Target): readonly EdgexVersion[] {
  return hasTrait(target, 'edgexHasNapa') ? allEdgexVersions : beforeNapa;
}

export function defaultEdgexVersion(target: Target): EdgexVersion {
  return hasTrait(target, 'edgexHasNapa') ? napa : minnesota;
}

/** The version that a PlatformAdmin's `spec.version` asks for, if the target has it. */
export function findEdgexVersion(
  name: string | undefined,
  target: Target,
): EdgexVersion | undefined {
  if (!name) return defaultEdgexVersion(target);
  return edgexVersions(target).find((version) => version.name === name);
}

/** The names that `spec.components` can use without a hand-written framework entry. */
export function edgexComponents(version: EdgexVersion, security: boolean): string[] {
  return [iotDock, ...version.optional, ...(security ? version.secure : []), ...version.required];
}
