import {
  boolean,
  type Fields,
  integer,
  listOf,
  object,
  optional,
  required,
  string,
  stringMap,
  strings,
  usually,
} from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import type { Field } from '../shape.js';
import { column, labelSelector, status, usualCategories } from './common.js';

const commonEndpoint: Fields = {
  nodeName: required(
    string,
    "The node that may carry the gateway's traffic. It is elected only while it is a ready member.",
  ),
  underNAT: optional(boolean, 'Whether the node is behind NAT. All endpoints must agree on this.'),
  publicIP: optional(string, 'The IPv4 or IPv6 address at which other gateways reach the node.'),
  config: optional(stringMap, "Settings for Raven's VPN driver on the node."),
};
const natType = optional(string, 'The type of NAT that the node is behind, as Raven detects it.');
const publicPort = optional(
  integer,
  'The port at which other gateways reach the node through NAT.',
);

const onlyIn14 = { since: '1.4', until: '1.4' } as const;
const endpointV1alpha1 = object('GatewayEndpointV1alpha1', {
  ...commonEndpoint,
  natType: { ...natType, releases: onlyIn14 },
  publicPort: { ...publicPort, releases: onlyIn14 },
});

const endpointV1beta1 = object('GatewayEndpointV1beta1', {
  ...commonEndpoint,
  type: required(
    usually('tunnel', 'proxy'),
    'What the node carries: IP traffic between networks (`tunnel`), or HTTP requests to nodes, such as `kubectl logs` (`proxy`).',
  ),
  port: optional(
    integer,
    'The port that it listens on. By default, 4500 for a tunnel and 10262 for a proxy.',
  ),
  natType,
  publicPort,
});

const nodeSelector = optional(
  labelSelector,
  "Does not choose the nodes; leave it out. A node joins by having the gateway's name in its label `raven.openyurt.io/gateway`.",
);

const specV1alpha1 = object('GatewaySpecV1alpha1', {
  endpoints: required(
    listOf(endpointV1alpha1),
    'The nodes from which one is elected to carry the tunnel. List at least one.',
  ),
  exposeType: optional(
    usually('LoadBalancer'),
    '`LoadBalancer` exposes the endpoint through a Service, in place of a `publicIP`.',
  ),
  nodeSelector,
});

const proxyConfig = object('GatewayProxyConfig', {
  Replicas: required(
    integer,
    'How many `proxy` endpoints are active at once. 0 elects none. Mind the capital R.',
  ),
  proxyHTTPPort: optional(
    string,
    'More HTTP ports on the nodes to proxy, in one string, such as `"9100,10255"`.',
  ),
  proxyHTTPSPort: optional(
    string,
    'More HTTPS ports on the nodes to proxy, in one string, separated by commas.',
  ),
});

const tunnelConfig = object('GatewayTunnelConfig', {
  Replicas: required(
    integer,
    'How many `tunnel` endpoints are active at once: 1, or 0 for none. Mind the capital R.',
  ),
});

const specV1beta1 = object('GatewaySpecV1beta1', {
  endpoints: optional(
    listOf(endpointV1beta1),
    'The nodes from which the active endpoints are elected, in order of preference.',
  ),
  exposeType: optional(
    usually('PublicIP', 'LoadBalancer'),
    'How other gateways reach this one. Leave it out for a gateway behind NAT, which only connects outwards.',
  ),
  proxyConfig: optional(
    proxyConfig,
    'Settings for the `proxy` endpoints. Without it, none is elected.',
  ),
  tunnelConfig: optional(
    tunnelConfig,
    'Settings for the `tunnel` endpoints. Without it, none is elected.',
  ),
  nodeSelector,
});

const node = object('GatewayNode', {
  nodeName: required(string, "The node's name."),
  privateIP: required(string, "Its address within the gateway's network."),
  subnets: required(strings, 'The CIDR ranges that are routed to it.'),
});

const nodes: Field = optional(listOf(node), 'The nodes that belong to the gateway.');
const specText = 'Which nodes may connect this network to the others, and how.';

export const gateway: KindDefinition[] = defineKind(
  {
    kind: 'Gateway',
    group: 'raven.openyurt.io',
    plural: 'gateways',
    shortNames: ['gw'],
    namespaced: false,
    categories: usualCategories,
    statusSubresource: true,
    embedded: false,
    description:
      "One network of nodes that reach each other directly, which Raven connects to the cluster's other networks.",
  },
  {
    version: 'v1alpha1',
    served: { since: '1.3' },
    stored: { since: '1.3', until: '1.3' },
    columns: [column('ActiveEndpoint', 'string', '.status.activeEndpoint.nodeName')],
    fields: {
      spec: optional(specV1alpha1, specText),
      status: status(
        object('GatewayStatusV1alpha1', {
          activeEndpoint: optional(endpointV1alpha1, 'The elected endpoint.'),
          nodes,
        }),
      ),
    },
  },
  {
    version: 'v1beta1',
    served: { since: '1.4' },
    columns: [],
    fields: {
      spec: optional(specV1beta1, specText),
      status: status(
        object('GatewayStatusV1beta1', {
          activeEndpoints: optional(listOf(endpointV1beta1), 'The elected endpoints.'),
          nodes,
        }),
      ),
    },
  },
);
