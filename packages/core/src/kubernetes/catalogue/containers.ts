import type { CatalogueSection } from '../../model/index.js';

export const containers = {
  'image-whitespace': {
    severity: 'error',
    summary: 'An image starts or ends with white space.',
    explanation:
      'The workload is accepted, but each of its pods is refused. A block scalar ("|" or ">") adds a line break at the end: write the image on the line of its key.',
  },
  'malformed-image': {
    severity: 'warning',
    summary: 'An image is not a reference that a node can pull.',
    explanation:
      'The pods are created and stay in InvalidImageName. Write "registry/name:tag", with the name in lowercase and no "https://".',
  },
  'invalid-port-name': {
    severity: 'error',
    summary: 'The name of a port is malformed.',
    explanation:
      'It takes up to 15 lowercase letters, digits and single dashes, with at least one letter. A number in quotes is read as a name.',
  },
  'unknown-port-name': {
    severity: 'warning',
    summary: 'A probe or hook names a port that its container lacks.',
    explanation:
      'The pod is created, but the kubelet cannot run the probe or hook. Names are looked up in the "ports" of the same container only.',
  },
  'host-port-conflict': {
    severity: 'error',
    summary: 'Two ports of a pod take the same port of the node.',
    explanation:
      'With "hostNetwork", every container port is a port of the node. The workload is then accepted, and each of its pods refused.',
  },
  'host-network-port': {
    severity: 'error',
    summary: 'A pod on the network of its node maps a port to another number.',
    explanation:
      'With "hostNetwork" the program listens on the node directly, so nothing can be mapped. Make it listen on the port that you want.',
  },
  'invalid-variable-name': {
    severity: 'error',
    summary: 'The name of an environment variable is not allowed.',
    explanation:
      'From Kubernetes 1.32 a name takes any printable ASCII character but "=". Before that, it takes letters, digits, "_", "-" and ".", with no digit first.',
  },
  'invalid-field-reference': {
    severity: 'error',
    summary: 'A variable or file asks the downward API for something that it does not offer.',
    explanation:
      'Variables can show the node, the addresses and single labels; files can show all labels or annotations, but not the node or the addresses. A divisor is one whole unit.',
  },
  'invalid-probe': {
    severity: 'error',
    summary: 'A probe has a setting that its kind does not take.',
    explanation:
      'Liveness and startup probes succeed at the first success. Readiness probes never stop a container, so they have no grace period.',
  },
  'sleep-outlasts-grace-period': {
    severity: 'error',
    summary: 'A hook sleeps for longer than the pod may take to stop.',
    explanation:
      'The grace period is 30 seconds unless "terminationGracePeriodSeconds" says otherwise.',
  },
  'invalid-restart-policy': {
    severity: 'error',
    summary: 'A restart policy is not allowed here.',
    explanation:
      'The pods of Deployments and StatefulSets always restart. Among containers, only an init container has its own policy, "Always", which makes it a sidecar.',
  },
  'unknown-resource': {
    severity: 'error',
    summary: 'A request or limit names no resource that Kubernetes knows.',
    explanation:
      'Without a domain there are only "cpu", "memory", "ephemeral-storage" and huge pages. Devices have a domain, as "nvidia.com/gpu" does.',
  },
  'request-above-limit': {
    severity: 'error',
    summary: 'A request is larger than its limit.',
    explanation: 'Compare the units: "1Gi" is more than "1G", and "1" CPU is "1000m".',
  },
  'request-must-equal-limit': {
    severity: 'error',
    summary: 'A device or huge pages are requested without an equal limit.',
    explanation: 'These cannot be overcommitted. Give the limit alone, and the request follows it.',
  },
  'fractional-resource': {
    severity: 'error',
    summary: 'A fraction of a device is asked for.',
    explanation: 'Resources with a domain are counted in whole units.',
  },
  'invalid-huge-pages': {
    severity: 'error',
    summary: 'A request for huge pages is incomplete or not in whole pages.',
    explanation:
      'The amount is a multiple of the page size in the name, and "cpu" or "memory" is asked for beside it.',
  },
  'unknown-resource-claim': {
    severity: 'error',
    summary: 'A container uses a resource claim that the pod does not declare.',
    explanation:
      'Each name under "resources.claims" refers to an entry of the "resourceClaims" of the pod.',
  },
  'pod-resources-exceeded': {
    severity: 'error',
    summary: 'The containers ask for more than the resources of the pod allow.',
    explanation:
      'Their requests together must fit in the request of the pod, or in its limit if it has no request. A container that has only a limit requests that much.',
  },
} as const satisfies CatalogueSection;
