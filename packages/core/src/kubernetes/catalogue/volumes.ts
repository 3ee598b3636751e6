import type { CatalogueSection } from '../../model/index.js';

export const volumes = {
  'unknown-volume': {
    severity: 'error',
    summary: 'A container mounts a volume that the pod does not have.',
    explanation:
      'The name must be that of an entry under "volumes" or, in a StatefulSet, of a claim template.',
  },
  'duplicate-path': {
    severity: 'error',
    summary: 'Two mounts of a container, or two files of a volume, have the same path.',
    explanation:
      'To show several ConfigMaps or Secrets in one folder, use a projected volume, or mount single files with "subPath".',
  },
  'invalid-mount': {
    severity: 'error',
    summary: 'A volume cannot be mounted in the way that is asked for.',
    explanation:
      '"Bidirectional" needs a privileged container, and "recursiveReadOnly" needs "readOnly". A block device comes from a claim, and is not mounted as well.',
  },
  'invalid-file-mode': {
    severity: 'error',
    summary: 'A file mode is above 0777 or negative.',
    explanation:
      'YAML reads 644 as a decimal number and 0644 as an octal one. JSON has no octal numbers, so write 420 there.',
  },
  'invalid-volume-source': {
    severity: 'error',
    summary: 'A setting of a storage driver is malformed.',
    explanation:
      'The API server checks the form of iSCSI names, Azure disk URIs and a few others. The message gives the form.',
  },
  'unknown-medium': {
    severity: 'warning',
    summary: 'An "emptyDir" names a medium that nodes do not have.',
    explanation:
      'The pod is created, but the kubelet cannot set the volume up. Use "Memory" or "HugePages", or leave it out for the disk of the node.',
  },
  'invalid-claim': {
    severity: 'error',
    summary: 'The access modes or the data source of a claim do not fit together.',
    explanation:
      '"ReadWriteOncePod" stands alone. A data source other than a claim needs its "apiGroup", and "dataSource" and "dataSourceRef" must agree.',
  },
} as const satisfies CatalogueSection;
