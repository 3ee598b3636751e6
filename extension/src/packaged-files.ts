/** What the build puts in the VSIX, for the extension to find there. */
export const packagedFiles = {
  server: 'server.cjs',
  cluster: 'cluster.cjs',
  media: 'media',
  rules: 'docs/rules.md',
} as const;
