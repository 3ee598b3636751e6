import { hasTrait, type Probe, type Target } from '@yurt-toolkit/schemas';
import type { Component } from './parts.js';
import { iotDock } from './versions.js';

const healthPort = 8081;

/** The component that mirrors one pool's EdgeX devices to the cluster. */
export function dockFor(version: string, namespace: string, target: Target): Component {
  const labels = { app: iotDock, 'control-plane': 'platformadmin-controller' };
  const container = {
    name: iotDock,
    image: `openyurt/${iotDock}:${tagFor(version, target)}`,
    imagePullPolicy: 'Always',
    args: [
      `--health-probe-bind-address=:${healthPort}`,
      '--metrics-bind-address=127.0.0.1:8080',
      '--leader-elect=false',
      `--namespace=${namespace}`,
      `--version=${version}`,
    ],
    livenessProbe: probe('/healthz', 15, 20),
    readinessProbe: probe('/readyz', 5, 10),
    resources: {
      requests: { cpu: '512m', memory: '256Mi' },
      limits: { cpu: '1024m', memory: '512Mi' },
    },
    securityContext: { allowPrivilegeEscalation: false },
  };
  const spec = {
    containers: [container],
    securityContext: { runAsUser: 65532 },
    terminationGracePeriodSeconds: 10,
  };
  const template = { metadata: { namespace, labels }, spec };
  return { name: iotDock, deployment: { selector: { matchLabels: labels }, template } };
}

/** v1.4.0 is for EdgeX 2, and rejects napa. Later docks know EdgeX 3 alone. */
function tagFor(version: string, target: Target): string {
  if (hasTrait(target, 'iotDockHasOldTags')) {
    return version === 'minnesota' ? 'latest' : 'v1.4.0';
  }
  return ['jakarta', 'kamakura', 'levski'].includes(version) ? 'v1.4.0' : 'v1.7.0';
}

function probe(path: string, initialDelaySeconds: number, periodSeconds: number): Probe {
  return { httpGet: { path, port: healthPort }, initialDelaySeconds, periodSeconds };
}
