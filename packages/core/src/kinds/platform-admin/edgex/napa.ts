import type { Volume } from '@yurt-toolkit/schemas';
import type { Component, Parts } from './parts.js';

const variables = 'common-variables';

interface Outline {
  /** Under `openyurt/`. */
  readonly image: string;
  /** With a port it gets a Service. */
  readonly port?: number;
  readonly env?: Readonly<Record<string, string>>;
  readonly mounts: readonly Mount[];
}

interface Mount {
  readonly mountPath: string;
  readonly volume: Volume;
}

const timeZone: Mount = {
  mountPath: '/etc/localtime',
  volume: { name: 'anonymous-volume1', hostPath: { path: '/etc/localtime', type: 'FileOrCreate' } },
};

function scratch(name: string, mountPath: string): Mount {
  return { mountPath, volume: { name, emptyDir: {} } };
}

/** EdgeX 3.1 without security. */
export function plainNapa(): Parts {
  const [consul, redis, metadata] = ['edgex-core-consul', 'edgex-redis', 'edgex-core-metadata'];
  const components = [
    component(consul, {
      image: 'consul:1.16.6',
      port: 8500,
      mounts: [scratch('consul-config', '/consul/config'), scratch('consul-data', '/consul/data')],
    }),
    component(redis, {
      image: 'redis:7.0.15-alpine',
      port: 6379,
      mounts: [scratch('db-data', '/data')],
    }),
    microservice('core-metadata', 59881),
    microservice('core-command', 59882, { EXTERNALMQTT_URL: 'tcp://edgex-mqtt-broker:1883' }),
    component('edgex-core-common-config-bootstrapper', {
      image: 'core-common-config-bootstrapper:3.1.1',
      mounts: [timeZone],
      env: {
        EDGEX_SECURITY_SECRET_STORE: 'false',
        ALL_SERVICES_REGISTRY_HOST: consul,
        ALL_SERVICES_DATABASE_HOST: redis,
        ALL_SERVICES_MESSAGEBUS_HOST: redis,
        APP_SERVICES_CLIENTS_CORE_METADATA_HOST: metadata,
        DEVICE_SERVICES_CLIENTS_CORE_METADATA_HOST: metadata,
      },
    }),
    microservice('core-data', 59880),
    microservice('device-virtual', 59900),
    microservice('device-rest', 59986),
    microservice('support-notifications', 59860),
    microservice('support-scheduler', 59861, {
      INTERVALACTIONS_SCRUBAGED_HOST: 'edgex-core-data',
      INTERVALACTIONS_SCRUBPUSHED_HOST: 'edgex-core-data',
    }),
    microservice(
      'app-rules-engine',
      59701,
      { EDGEX_PROFILE: 'rules-engine' },
      'app-service-configurable:3.1.1',
    ),
    microservice('ui-go', 4000, {}, 'edgex-ui:3.1.0'),
    kuiper(redis),
  ];
  return { components, configMaps: [{ metadata: { name: variables } }] };
}

function microservice(
  role: string,
  port: number,
  env: Readonly<Record<string, string>> = {},
  image: string = `${role}:3.1.1`,
): Component {
  const name = `edgex-${role}`;
  const usual = { EDGEX_SECURITY_SECRET_STORE: 'false', SERVICE_HOST: name };
  return component(name, { image, port, env: { ...usual, ...env }, mounts: [timeZone] });
}

function kuiper(redis: string): Component {
  const port = 59720;
  const env: Record<string, string> = {
    KUIPER__BASIC__CONSOLELOG: 'true',
    KUIPER__BASIC__RESTPORT: String(port),
    EDGEX__DEFAULT__TOPIC: 'edgex/rules-events',
  };
  const bus = { SERVER: redis, PORT: '6379', PROTOCOL: 'redis', TYPE: 'redis' };
  for (const prefix of ['EDGEX__DEFAULT__', 'CONNECTION__EDGEX__REDISMSGBUS__']) {
    for (const [key, value] of Object.entries(bus)) env[prefix + key] = value;
  }
  const folders = ['data', 'etc', 'log', 'plugins'];
  const mounts = [timeZone, ...folders.map((name) => scratch(`kuiper-${name}`, `/kuiper/${name}`))];
  return component('edgex-kuiper', { image: 'ekuiper:1.11.5-alpine', port, env, mounts });
}

function component(name: string, { image, port, env, mounts }: Outline): Component {
  const labels = { app: name };
  const tcp = port === undefined ? undefined : { name: `tcp-${port}`, protocol: 'TCP' };
  const container = {
    name,
    image: `openyurt/${image}`,
    imagePullPolicy: 'IfNotPresent',
    ...(tcp && { ports: [{ ...tcp, containerPort: port }] }),
    envFrom: [{ configMapRef: { name: variables } }],
    ...(env && { env: Object.entries(env).map(([key, value]) => ({ name: key, value })) }),
    volumeMounts: mounts.map(({ volume, mountPath }) => ({ name: volume.name, mountPath })),
  };
  const volumes = mounts.map(({ volume }) => volume);
  return {
    name,
    deployment: {
      selector: { matchLabels: labels },
      strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 0 } },
      template: {
        metadata: { labels },
        spec: { hostname: name, containers: [container], volumes },
      },
    },
    service: tcp && { selector: labels, ports: [{ ...tcp, port, targetPort: port }] },
  };
}
