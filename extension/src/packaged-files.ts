/** What the build puts in the VSIX, for the extension to find there. */
export const packagedFiles = {
  server: 'server.cjs',
  rules: 'docs/rules.md',
} as const;
