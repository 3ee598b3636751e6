/** Each is far above real use: etcd stores no object over 1.5 MiB. */
export const limits = {
  fileBytes: 64 * 1024 * 1024,
  documentCharacters: 4 * 1024 * 1024,
  nestingDepth: 100,
  /** Values in one document once its aliases are expanded. */
  expandedValues: 1_000_000,
  patchesPerResource: 10_000,
} as const;
