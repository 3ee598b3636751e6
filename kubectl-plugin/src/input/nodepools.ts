import { UserError } from '@yurt-toolkit/core/model';
import type { ScopeEntry } from '@yurt-toolkit/core/scope';
import { analyseFile, type DocumentAnalysis, scopeEntries } from '@yurt-toolkit/core/validate';
import type { SearchOptions } from '@yurt-toolkit/workspace';
import { printWarning } from '../terminal/index.js';
import { collectSources } from './collect.js';

/** The NodePools at `paths`. They are not checked, but none may go missing unnoticed. */
export async function readNodePools(
  paths: readonly string[],
  options: SearchOptions,
): Promise<ScopeEntry[]> {
  if (paths.length === 0) return [];
  const { sources, failures } = await collectSources(paths, options);
  refuse(failures);
  const pools = sources.flatMap((source) => {
    const file = analyseFile(source.file, source.read(), source.settings);
    refuse([...file.failures, ...file.documents.filter(mayHideAPool).map(describeUnusable)]);
    return file.documents
      .flatMap(scopeEntries)
      .filter(({ resource }) => resource.kind === 'NodePool');
  });
  if (pools.length === 0) printWarning('--nodepools gave no NodePool. Check its path.');
  return pools;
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
