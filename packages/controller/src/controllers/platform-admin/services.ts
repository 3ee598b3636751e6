import type { Service } from '@yurt-toolkit/core/kinds';
import { asStored } from '@yurt-toolkit/core/kubernetes';
import { deepEqual, quote } from '@yurt-toolkit/core/model';
import { checkStructure } from '@yurt-toolkit/core/schema';
import { kubernetesShape, type ServiceSpec, type Target } from '@yurt-toolkit/schemas';
import { describeFinding, Obstructed, validatesFields } from '../shared/index.js';

/** Throws `Obstructed` for a field that the server would drop without a word. */
export function requireKnownFields({ metadata, spec }: Service, target: Target): void {
  if (validatesFields(target)) return;
  const { findings } = checkStructure(spec, kubernetesShape('ServiceSpec'), target);
  if (findings[0] === undefined) return;
  throw new Obstructed(
    `The Service ${quote(metadata.name ?? '')}, spec.${describeFinding(findings[0])}`,
  );
}

/** The wanted spec, with what the server has allocated; or the live one itself if it is that. */
export function nextServiceSpec(stored: unknown, wanted: ServiceSpec): ServiceSpec {
  // The server vouches for its own kinds.
  const live = stored as ServiceSpec;
  const next = withAllocations(wanted, live);
  return deepEqual(withDefaults(next), withDefaults(live)) ? live : next;
}

function withAllocations(wanted: ServiceSpec, live: ServiceSpec): ServiceSpec {
  if (wanted.type === 'ExternalName') return wanted;
  const { clusterIP, clusterIPs, ipFamilies, ipFamily, ipFamilyPolicy } = live;
  const hasNodePorts = wanted.type === 'NodePort' || wanted.type === 'LoadBalancer';
  const checksHealth = wanted.type === 'LoadBalancer' && wanted.externalTrafficPolicy === 'Local';
  const ports = wanted.ports?.map((port) => {
    const nodePort = live.ports?.find(({ name }) => name === port.name)?.nodePort;
    return hasNodePorts ? { nodePort, ...port } : port;
  });
  const healthCheckNodePort = checksHealth ? live.healthCheckNodePort : undefined;
  const addresses = { clusterIP, clusterIPs, ipFamilies, ipFamily, ipFamilyPolicy };
  return { ...addresses, healthCheckNodePort, ...wanted, ports };
}

/** Both sides get every default, since which of them a server fills in depends on its version. */
function withDefaults(spec: ServiceSpec): unknown {
  const filled: ServiceSpec = {
    type: 'ClusterIP',
    sessionAffinity: 'None',
    sessionAffinityConfig: { clientIP: { timeoutSeconds: 10_800 } },
    internalTrafficPolicy: 'Cluster',
    externalTrafficPolicy: 'Cluster',
    allocateLoadBalancerNodePorts: true,
    ...spec,
    ports: spec.ports?.map((port) => ({
      protocol: 'TCP',
      ...port,
      // Go writes 0 for a target that was left out.
      targetPort: port.targetPort === 0 ? port.port : (port.targetPort ?? port.port),
    })),
  };
  return asStored(filled, kubernetesShape('ServiceSpec'));
}
