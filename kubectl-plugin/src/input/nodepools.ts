import {
  analyseFile,
  type DocumentAnalysis,
  scopeEntries,
  type Source,
} from '@yurt-toolkit/core/engine';
import type { ScopeEntry } from '@yurt-toolkit/core/kinds';
import { deepEqual, quote, UserError } from '@yurt-toolkit/core/model';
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
    refuse([...file.failures, ...file.documents.flatMap(lostPools)]);
    return file.documents
      .flatMap(scopeEntries)
      .filter(({ resource }) => resource.kind === 'NodePool');
  });
  if (pools.length === 0) printWarning(`${asker} gave no NodePool. Check its path.`);
  warnOfReplaced(pools, asker);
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

function lostPools(analysis: DocumentAnalysis): string[] {
  const { file, line } = analysis.document;
  const cause = causeOfLoss(analysis);
  return cause ? [`${file}:${line}: Cannot take NodePools from this document. ${cause}`] : [];
}

function causeOfLoss(analysis: DocumentAnalysis): string | undefined {
  const { readable, objects, textFindings, document } = analysis;
  const seeWhy = 'Run "kubectl yurt validate" on the file to see why.';
  // Without the "---" between two pools, the keys of the second replace those of the first.
  const isGarbled = !readable || textFindings.some(({ rule }) => rule === 'missing-separator');
  if (isGarbled && /NodePool/i.test(document.text)) return seeWhy;
  for (const { ours, definition, resource } of objects) {
    const mayBePool = ours && (definition?.kind ?? 'NodePool') === 'NodePool';
    if (mayBePool && !resource) return seeWhy;
    if (mayBePool && !resource?.metadata.name) return 'A NodePool has no name. Set metadata.name.';
  }
  return undefined;
}

function warnOfReplaced(pools: readonly ScopeEntry[], asker: string): void {
  const labelsByName = new Map<string, unknown>();
  for (const { resource } of pools) {
    const { name = '', labels } = resource.metadata;
    if (labelsByName.has(name) && !deepEqual(labelsByName.get(name), labels)) {
      printWarning(
        `${asker} gives the NodePool ${quote(name)} twice, with different labels. The last one counts. Remove the other.`,
      );
    }
    labelsByName.set(name, labels);
  }
}

function refuse(failures: readonly string[]): void {
  if (failures.length > 0) throw new UserError(failures.join('\n'));
}
