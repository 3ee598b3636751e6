import { resourceSections } from '../kinds/index.js';
import { type CatalogueEntry, entriesOf, type RuleId } from '../model/index.js';
import { reading } from '../yaml/catalogue.js';
import { clusterAnswers } from './cluster-catalogue.js';
import { kustomize } from './kustomize/rules/catalogue.js';
import { migration } from './migration-catalogue.js';

/** Every rule, under the heading that the documentation gives it. */
export const catalogueSections = {
  'Reading YAML': reading,
  ...resourceSections,
  'What a cluster answers': clusterAnswers,
  'What kustomize builds': kustomize,
  Migrating: migration,
};

type Sections = typeof catalogueSections;

declare module '../model/catalogue.js' {
  interface Catalogue {
    ruleId: { [Heading in keyof Sections]: keyof Sections[Heading] }[keyof Sections];
  }
}

export const catalogue = entriesOf(catalogueSections) as Readonly<Record<RuleId, CatalogueEntry>>;

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(catalogue, id);
}
