import { type DocumentFilter, languages, type TextDocument } from 'vscode';

/** Other schemes hold copies, such as Git's and our previews, whose problems nobody can repair. */
const schemes = ['file', 'untitled', 'vscode-vfs'];

/** The Kubernetes extension calls all YAML under `templates/` `helm`, even outside a chart. */
const yamlFilters = [
  { language: 'yaml' },
  { language: 'helm' },
  { pattern: '**/*.{yaml,yml}' },
  { pattern: '**/Kustomization' },
];

const yamlDocuments = schemes.flatMap((scheme) => yamlFilters.map((one) => ({ scheme, ...one })));

export const servedDocuments = [
  ...yamlDocuments,
  ...schemes.map((scheme) => ({ scheme, language: 'json' })),
] satisfies DocumentFilter[];

export function isServed(document: TextDocument): boolean {
  return languages.match(servedDocuments, document) > 0;
}

export function isYaml(document: TextDocument): boolean {
  return languages.match(yamlDocuments, document) > 0;
}

/** Any YAML file may be about to become a resource. Hardly any JSON file is. */
export function needsServer(document: TextDocument): boolean {
  return (
    isYaml(document) ||
    (isServed(document) && /openyurt\.io\/|rollouts\.yurt-toolkit\//.test(document.getText()))
  );
}
