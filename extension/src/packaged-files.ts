/** What the build puts in the VSIX, for the extension to find there. */
export const packagedFiles = {
  server: 'server.cjs',
  cluster: 'cluster.cjs',
  media: 'media',
  rules: 'docs/rules.md',
  /** The rules' page links to the rest of the manual, so all of it keeps its paths. */
  manual: ['docs', 'extension/README.md', 'extension/images'],
} as const;
