import {
  dateTime,
  int32,
  int64,
  listOf,
  object,
  oneOf,
  optional,
  required,
  string,
  stringMap,
  usually,
} from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import type { ScalarShape } from '../shape.js';
import { ageColumn, status, usualCategories } from './common.js';

const dnsLabel = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

/** A name with an optional domain, such as `example.com/Ready`. */
const qualifiedName: ScalarShape = {
  ...string,
  maxLength: 316,
  pattern: `^(${dnsLabel}(\\.${dnsLabel})*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$`,
};

const reason: ScalarShape = {
  ...string,
  minLength: 1,
  maxLength: 1024,
  pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$',
};

const condition = object('PoolServiceCondition', {
  type: required(qualifiedName, 'Which aspect of the load balancer this condition reports on.'),
  status: required(oneOf('True', 'False', 'Unknown'), 'Whether the condition holds.'),
  reason: required(reason, 'The cause of the last change, as one CamelCase word for scripts.'),
  message: required({ ...string, maxLength: 32768 }, 'The cause of the last change, for people.'),
  lastTransitionTime: required(dateTime, 'When the condition last changed.'),
  observedGeneration: optional(
    { ...int64, minimum: 0 },
    'The `metadata.generation` that it describes.',
  ),
});

const port = object('PoolServicePort', {
  port: required(int32, "One of the Service's port numbers."),
  protocol: required(usually('TCP', 'UDP', 'SCTP'), "That port's protocol."),
  error: optional(qualifiedName, 'What is wrong with the port, as one CamelCase word.', {
    required: { since: '1.6' },
  }),
});

const ingress = object('PoolServiceIngress', {
  ip: optional(string, "The load balancer's IP address."),
  hostname: optional(string, "The load balancer's DNS name."),
  ipMode: optional(
    usually('VIP', 'Proxy'),
    'Whether traffic reaches the nodes still addressed to `ip` (`VIP`), or to a node or pod (`Proxy`).',
    { releases: { since: '1.6' } },
  ),
  ports: optional(listOf(port), 'The state of each port.'),
});

const loadBalancer = object('PoolServiceLoadBalancer', {
  ingress: optional(listOf(ingress), 'The addresses at which the Service is reached in this pool.'),
});

const spec = object('PoolServiceSpec', {
  loadBalancerClass: optional(
    string,
    'Which load balancer implementation serves it. It is copied from the Service.',
  ),
});

const poolServiceStatus = object('PoolServiceStatus', {
  loadBalancer: optional(
    loadBalancer,
    "This pool's load balancer. The Service's status gathers those of all pools.",
  ),
  aggregateToLabels: optional(
    stringMap,
    'Labels to gather on the Service, each as `aggregated.KEY`.',
  ),
  aggregateToAnnotations: optional(
    stringMap,
    'Annotations to gather on the Service, each as `aggregated.KEY`.',
  ),
  conditions: optional(listOf(condition), 'What the load balancer implementation reports.'),
});

export const poolService: KindDefinition[] = defineKind(
  {
    kind: 'PoolService',
    group: 'network.openyurt.io',
    plural: 'poolservices',
    shortNames: ['ps'],
    namespaced: true,
    categories: usualCategories,
    statusSubresource: true,
    embedded: false,
    description:
      "One NodePool's share of a LoadBalancer Service. The controller writes these for a Service with the annotation `service.openyurt.io/nodepool-labelselector`.",
  },
  {
    version: 'v1alpha1',
    served: { since: '1.5' },
    columns: [ageColumn('AGE')],
    fields: {
      spec: optional(spec, 'What the pool needs from a load balancer.'),
      status: status(poolServiceStatus),
    },
  },
);
