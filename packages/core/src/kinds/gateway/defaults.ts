import type { GatewayV1beta1, ResourceOfKind } from '@yurt-toolkit/schemas';
import { gatewayLabel } from '../../model/index.js';

export type Gateway = ResourceOfKind<'Gateway'>;

export const tunnelPort = 4500;
const defaultPorts = new Map([
  ['proxy', 10262],
  ['tunnel', tunnelPort],
]);

export function withGatewayDefaults(written: Gateway): Gateway {
  const gateway = written.apiVersion === 'raven.openyurt.io/v1beta1' ? withPorts(written) : written;
  const { name } = gateway.metadata;
  // A v1alpha1 spec requires endpoints, so one cannot be made up just to hold the selector.
  const lacksEndpoints = gateway.apiVersion === 'raven.openyurt.io/v1alpha1' && !gateway.spec;
  if (!name || lacksEndpoints) return gateway;
  const nodeSelector = { matchLabels: { [gatewayLabel]: name } };
  return { ...gateway, spec: { ...gateway.spec, nodeSelector } } as Gateway;
}

function withPorts(gateway: GatewayV1beta1): GatewayV1beta1 {
  if (gateway.spec?.endpoints === undefined) return gateway;
  const endpoints = gateway.spec.endpoints.map((endpoint) => {
    const port = defaultPorts.get(endpoint.type);
    return endpoint.port || port === undefined ? endpoint : { ...endpoint, port };
  });
  return { ...gateway, spec: { ...gateway.spec, endpoints } };
}
