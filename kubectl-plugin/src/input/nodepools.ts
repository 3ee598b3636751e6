import {
  analyseFile,
  type DocumentAnalysis,
  scopeEntries,
  type Source,
} from '@yurt-toolkit/core/engine';
import type { ScopeEntry } from '@yurt-toolkit/core/kinds';
import { UserError } from '@yurt-toolkit/core/model';
import { kustomizationIn, type ProjectSettings, type SearchOptions } from '@yurt-toolkit/workspace';
import { printWarning } from '../terminal/index.js';
import { collectSources } from './collect.js';

/** The NodePools at `paths`. They are not checked, but none may go missing unnoticed. */
export async function readNodePools(
  paths: readonly string[],
  options: SearchOptions,
  asker = '--nodepools',
): Promise<ScopeEntry[]> {
  if (paths.length === 0) return [];
  const built = await builtAmong(paths, options.settings);
  const plain = paths.filter((path) => !built.has(path));
  const { sources, failures } = await collectSources(plain, options);
  refuse(failures);
  const pools = [...sources, ...built.values()].flatMap((source) => {
    const file = analyseFile(source.file, source.read(), source.settings);
    refuse([...file.failures, ...file.documents.filter(mayHideAPool).map(describeUnusable)]);
    return file.documents
      .flatMap(scopeEntries)
      .filter(({ resource }) => resource.kind === 'NodePool');
  });
  if (pools.length === 0) printWarning(`${asker} gave no NodePool. Check its path.`);
  return pools;
}

/** A folder with a kustomization stands for its build. */
async function builtAmong(
  paths: readonly string[],
  settings: ProjectSettings,
): Promise<ReadonlyMap<string, Source>> {
  const folders = paths.filter((path) => kustomizationIn(path) !== undefined);
  if (folders.length === 0) return new Map();
  const { buildsOf } = await import('./kustomizations.js');
  return buildsOf(folders, settings);
}

function mayHideAPool({ readable, objects, document }: DocumentAnalysis): boolean {
  if (!readable) return /NodePool/i.test(document.text);
  return objects.some(({ definition, resource }) => definition?.kind === 'NodePool' && !resource);
}

function describeUnusable({ document }: DocumentAnalysis): string {
  return `${document.file}:${document.line}: Cannot take NodePools from this document. Run "kubectl yurt validate" on the file to see why.`;
}

function refuse(failures: readonly string[]): void {
  if (failures.length > 0) throw new UserError(failures.join('\n'));
}
