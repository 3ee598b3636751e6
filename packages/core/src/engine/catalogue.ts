import { resources } from '../kinds/catalogue.js';
import { workloads } from '../kinds/shared/workload-rules/catalogue/index.js';
import { kubernetes } from '../kubernetes/catalogue/index.js';
import type { Finding } from '../model/finding.js';
import type { CatalogueEntry, CatalogueSection } from '../model/index.js';
import { identity } from '../schema/identify/catalogue.js';
import { structure } from '../schema/structure/catalogue.js';
import { reading } from '../yaml/catalogue.js';
import { kustomize } from './kustomize/rules/catalogue.js';
import { migration } from './migration-catalogue.js';

/** The rules under the headings that the documentation gives them. */
export const catalogueSections: Readonly<Record<string, CatalogueSection>> = {
  'Reading YAML': reading,
  'Kinds and versions': identity,
  'Fields and types': structure,
  'Kubernetes validation': kubernetes,
  'Workloads across pools': workloads,
  'Other OpenYurt kinds': resources,
  'What kustomize builds': kustomize,
  Migrating: migration,
};

const entries = {
  ...reading,
  ...identity,
  ...structure,
  ...kubernetes,
  ...workloads,
  ...resources,
  ...kustomize,
  ...migration,
};

export type RuleId = keyof typeof entries;

export const catalogue: Readonly<Record<RuleId, CatalogueEntry>> = entries;

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(catalogue, id);
}

/** By the finding's own severity or its rule's, before any settings change it. */
export function isError({ rule, severity }: Finding): boolean {
  return (severity ?? catalogue[rule].severity) === 'error';
}
