import type { CatalogueSection } from '../../model/index.js';

export const pods = {
  'conflicting-privileges': {
    severity: 'error',
    summary: 'A container is privileged and also forbidden to gain privileges.',
    explanation:
      '"privileged: true" and the capability "CAP_SYS_ADMIN" both imply "allowPrivilegeEscalation".',
  },
  'runs-as-root': {
    severity: 'warning',
    summary: 'A container must not run as root, and is told to run as user 0.',
    explanation:
      'The pod is created, and the container stays in CreateContainerConfigError. A container takes each setting from the pod unless it has its own.',
  },
  'invalid-security-profile': {
    severity: 'error',
    summary: 'A seccomp or AppArmor profile is malformed or contradicted.',
    explanation:
      'Only the type "Localhost" names a profile. The older annotations are spelled "runtime/default", "unconfined" or "localhost/name", and must agree with the fields.',
  },
  'invalid-sysctl': {
    severity: 'error',
    summary: 'A sysctl is malformed, or would change the node.',
    explanation:
      'A pod that shares the network or the IPC namespace of its node cannot set the parameters of that namespace.',
  },
  'namespace-conflict': {
    severity: 'error',
    summary: 'The Linux namespaces that a pod asks for exclude each other.',
    explanation:
      'A pod with its own users ("hostUsers: false") shares nothing with its node. An unmasked /proc needs such a pod, and "hostPID" excludes "shareProcessNamespace".',
  },
  'wrong-operating-system': {
    severity: 'error',
    summary: 'A pod has a field that its "os" does not support.',
    explanation:
      'Users, groups, capabilities and security profiles are for Linux; "windowsOptions" is for Windows.',
  },
  'invalid-windows-options': {
    severity: 'error',
    summary: 'A Windows account is malformed, or host-process containers are mixed with others.',
    explanation:
      'An account is "User" or "DOMAIN\\User". If one container is a host process, all are, and the pod has "hostNetwork".',
  },
  'invalid-dns-config': {
    severity: 'error',
    summary: 'A pod has no name server, or too many name servers or search domains.',
    explanation:
      '"dnsPolicy: None" needs a name server. A pod takes up to three, and up to 32 search domains (6 before Kubernetes 1.26).',
  },
  'invalid-ip-address': {
    severity: 'error',
    summary: 'An IP address is malformed.',
    explanation:
      'Name servers, host aliases, the publicIP of a Gateway and the ingress_ips of a YurtIngress take an IPv4 or IPv6 address, with no port or prefix length, and no host name.',
  },
  'invalid-label-keys': {
    severity: 'error',
    summary: '"matchLabelKeys" or "mismatchLabelKeys" clashes with the selector.',
    explanation:
      'These add tests to "labelSelector", with the values that the new pod has. They need a selector, and one that does not test the same labels.',
  },
  'ineffective-spread': {
    severity: 'warning',
    summary: 'A topology spread constraint has no selector.',
    explanation:
      'It then counts no pods, so every node satisfies it. Select the labels of the pod template.',
  },
  'set-by-admission': {
    severity: 'warning',
    summary: 'A pod sets a field that comes from its PriorityClass or RuntimeClass.',
    explanation:
      'The workload is accepted, but a pod whose "priority", "preemptionPolicy" or "overhead" differs from its class is refused. Name the class instead.',
  },
  'static-pod-reference': {
    severity: 'warning',
    summary: 'A static pod refers to an object of the API.',
    explanation:
      'The kubelet starts static pods from files, so they cannot use ConfigMaps, Secrets, service accounts or claims. Newer kubelets refuse such a pod; with older ones it gets no mirror pod, which OpenYurt needs to upgrade it.',
  },
} as const satisfies CatalogueSection;
