import type { Loose } from '../seeds.js';
import type { Dice } from './dice.js';
import { casesOf, container, type SceneMaker, setOf } from './scene.js';

interface Draft {
  dice: Dice;
  metadata: Loose;
  spec: Loose;
  /** One of the pod's containers. */
  one: Loose;
  /** The security context of the pod, or of that container. */
  either: Loose;
}

const volumes = [
  { hostPath: { path: '/data' } },
  { nfs: { server: 'nas', path: '/data' } },
  { iscsi: { targetPortal: '10.0.0.1', iqn: 'iqn.2001-04.com.example:disk', lun: 0 } },
  { gitRepo: { repository: 'https://example.com/app.git' } },
  { emptyDir: {} },
  {},
  { csi: { driver: 'csi.example.com' } },
  { downwardAPI: {} },
  { projected: { sources: [] } },
  { configMap: { name: 'settings', optional: true } },
  { secret: { secretName: 'login', optional: true } },
];
const sysctls = [
  'kernel.shm_rmid_forced',
  'kernel.msgmax',
  'net.core.somaxconn',
  'net.ipv4.ip_local_port_range',
  'net.ipv4.ip_local_reserved_ports',
  'net.ipv4.ip_unprivileged_port_start',
  'net.ipv4.ping_group_range',
  'net.ipv4.tcp_fin_timeout',
  'net.ipv4.tcp_keepalive_intvl',
  'net.ipv4.tcp_keepalive_probes',
  'net.ipv4.tcp_keepalive_time',
  'net.ipv4.tcp_rmem',
  'net.ipv4.tcp_syncookies',
  'net.ipv4.tcp_wmem',
];
const capabilities = [
  'NET_BIND_SERVICE',
  'CHOWN',
  'KILL',
  'NET_RAW',
  'NET_ADMIN',
  'SYS_TIME',
  'chown',
  'CAP_CHOWN',
];
const profiles = [
  { type: 'RuntimeDefault' },
  { type: 'Unconfined' },
  { type: 'Localhost', localhostProfile: 'app' },
  undefined,
];
const seLinuxTypes = ['container_t', 'container_init_t', 'container_engine_t', 'spc_t', ''];

/** Each changes what some standard looks at, in a way that it may or may not allow. */
const changes: ((draft: Draft) => unknown)[] = [
  ({ dice, spec }) => (spec[dice.pick(['hostNetwork', 'hostPID', 'hostIPC'])] = dice.chance(70)),
  ({ dice, spec }) => (spec.volumes = [{ name: 'data', ...dice.pick(volumes) }]),
  ({ dice, spec }) => (spec.securityContext.sysctls = [{ name: dice.pick(sysctls), value: '1' }]),
  ({ dice, one }) => (one.ports = [{ containerPort: 80, hostPort: dice.pick([0, 80]) }]),
  ({ dice, one }) => (one.securityContext.allowPrivilegeEscalation = dice.maybe(50, true)),
  ({ dice, one }) =>
    Object.assign(one.securityContext, {
      privileged: dice.chance(70),
      allowPrivilegeEscalation: undefined,
    }),
  ({ dice, one }) =>
    (one.securityContext.capabilities = { drop: ['ALL'], add: dice.some(1, 2, capabilities) }),
  ({ dice, one }) =>
    (one.securityContext.capabilities = dice.pick([
      undefined,
      {},
      { drop: ['all'] },
      { drop: ['NET_RAW', 'ALL'] },
    ])),
  ({ dice, either }) => (either.runAsNonRoot = dice.pick([true, false, undefined])),
  ({ dice, either }) => (either.runAsUser = dice.pick([0, 0, 1000])),
  ({ dice, either }) => (either.runAsGroup = dice.pick([0, 1000])),
  ({ dice, either }) => (either.seccompProfile = dice.pick(profiles)),
  ({ dice, either }) => (either.appArmorProfile = dice.pick(profiles)),
  ({ dice, either }) => (either.seLinuxOptions = { type: dice.pick(seLinuxTypes) }),
  ({ dice, either }) => (either.seLinuxOptions = { [dice.pick(['user', 'role', 'level'])]: 's0' }),
  ({ dice, either }) =>
    (either.windowsOptions = { hostProcess: false, runAsUserName: dice.maybe(50, 'app') }),
  ({ dice, one, spec }) => {
    one.securityContext.procMount = dice.pick(['Default', 'Unmasked']);
    spec.hostUsers = false;
  },
  ({ spec, either }) => {
    spec.hostUsers = false;
    either.runAsUser = 0;
  },
  ({ dice, metadata }) => {
    const value = dice.pick(['runtime/default', 'unconfined', 'localhost/app']);
    metadata.annotations = { 'container.apparmor.security.beta.kubernetes.io/app': value };
  },
  ({ dice, metadata }) => {
    const key = dice.pick([
      'seccomp.security.alpha.kubernetes.io/pod',
      'container.seccomp.security.alpha.kubernetes.io/app',
    ]);
    metadata.annotations = { [key]: dice.pick(['runtime/default', 'unconfined']) };
  },
  ({ dice, spec }) => {
    const action = {
      [dice.pick(['httpGet', 'tcpSocket'])]: { port: 80, host: dice.maybe(70, 'db') },
    };
    const hook = { lifecycle: { [dice.pick(['postStart', 'preStop'])]: action } };
    const probe = { [dice.pick(['livenessProbe', 'readinessProbe', 'startupProbe'])]: action };
    Object.assign(spec.containers[0], dice.pick([hook, probe]));
  },
  ({ one }) => (one.securityContext = {}),
  ({ spec }) => (spec.securityContext = {}),
  ({ dice, spec }) => {
    spec.os = { name: 'windows' };
    spec.securityContext = { runAsNonRoot: dice.maybe(80, true) };
    for (const each of [...spec.containers, ...(spec.initContainers ?? [])])
      each.securityContext = {};
  },
];

/** A pod that is `restricted`, with up to three changes. */
function template(dice: Dice): Loose {
  const shared = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
  const isOnPod = dice.chance(70);
  const restricted = (name: string) =>
    container(name, {
      securityContext: {
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'] },
        ...(!isOnPod && shared),
      },
    });
  const spec: Loose = {
    securityContext: isOnPod ? { ...shared } : {},
    containers: ['app', ...dice.some(0, 1, ['proxy'])].map(restricted),
    initContainers: dice.maybe(30, [restricted('setup')]),
  };
  const metadata = {};
  for (const change of dice.some(1, 3, changes)) {
    const one: Loose = dice.pick([...spec.containers, ...(spec.initContainers ?? [])]);
    change({ dice, metadata, spec, one, either: dice.pick([spec, one]).securityContext });
  }
  return { metadata, spec };
}

export const podSecurity: SceneMaker = (dice) => {
  const labels: Record<string, string | undefined> = {};
  for (const mode of dice.pick([
    ['enforce'],
    ['enforce'],
    ['enforce', 'warn'],
    ['enforce', 'audit'],
    ['warn'],
  ])) {
    const key = `pod-security.kubernetes.io/${mode}`;
    labels[key] = dice.chance(5) ? 'privileged' : dice.pick(['baseline', 'restricted']);
    labels[`${key}-version`] = dice.pick([
      undefined,
      'latest',
      `v1.${dice.between(0, 36)}`,
      `v1.${dice.between(18, 34)}`,
    ]);
  }
  return {
    labels,
    objects: [],
    fromCluster: dice.chance(50),
    cases: casesOf(() =>
      setOf(dice, { template: () => template(dice), claims: dice.maybe(20, []) }),
    ),
  };
};
