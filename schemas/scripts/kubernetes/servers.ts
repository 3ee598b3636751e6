import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { TestCluster } from '../../../test/harness/cluster.js';

/** The part of an OpenAPI v2 schema that says something about structure. */
export interface OpenApiSchema {
  readonly $ref?: string;
  readonly type?: string;
  readonly format?: string;
  readonly enum?: string[];
  readonly items?: OpenApiSchema;
  readonly additionalProperties?: OpenApiSchema;
  readonly properties?: Record<string, OpenApiSchema>;
  readonly required?: string[];
  readonly 'x-kubernetes-patch-strategy'?: string;
  readonly 'x-kubernetes-patch-merge-key'?: string;
  readonly 'x-kubernetes-list-map-keys'?: string[];
  readonly 'x-kubernetes-group-version-kind'?: { group: string; version: string; kind: string }[];
}

export type OpenApiDefinitions = Record<string, OpenApiSchema>;

/** One server per minor version, oldest first. conda-forge has none for 1.19 or 1.26 to 1.28. */
export const serverVersions = [
  '1.18.8',
  '1.20.3',
  '1.21.2',
  '1.22.4',
  '1.23.6',
  '1.24.3',
  '1.25.3',
  '1.29.4',
  '1.30.3',
  '1.31.4',
  '1.32.3',
  '1.33.4',
  '1.34.3',
];

const cache = new URL('../../../.cache/openapi/', import.meta.url);

async function askServer(version: string): Promise<OpenApiDefinitions> {
  const cluster = await TestCluster.start({ version });
  try {
    const response = await cluster.request('GET', '/openapi/v2');
    if (response.status !== 200) {
      throw new Error(`Kubernetes ${version} answered ${response.status} to GET /openapi/v2.`);
    }
    // Up to 1.25, the answer is labelled as plain text.
    const body: unknown = response.body;
    const document: unknown = typeof body === 'string' ? JSON.parse(body) : body;
    return (document as { definitions: OpenApiDefinitions }).definitions;
  } finally {
    await cluster.stop();
  }
}

/** What a real API server of that version publishes. Each is started once; its answer is kept. */
export async function definitionsFrom(version: string): Promise<OpenApiDefinitions> {
  const file = new URL(`${version}.json`, cache);
  if (!existsSync(file)) {
    console.log(`Asking Kubernetes ${version}`);
    const definitions = await askServer(version);
    mkdirSync(cache, { recursive: true });
    writeFileSync(file, JSON.stringify(definitions));
  }
  return JSON.parse(readFileSync(file, 'utf8')) as OpenApiDefinitions;
}
