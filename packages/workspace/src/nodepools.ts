// NodePools that are given without being checked. None of them may go missing unnoticed.
import {
  analyseSource,
  type DocumentAnalysis,
  scopeEntries,
  type Source,
} from '@yurt-toolkit/core/engine';
import type { ScopeEntry } from '@yurt-toolkit/core/kinds';
import { deepEqual, quote, UserError } from '@yurt-toolkit/core/model';
import type { Outcome, Overlay } from './overlays/overlay.js';
import { describeFailure } from './reports.js';
import type { Selection } from './selection.js';

/** `asker` is what messages call the option or setting. Throws `UserError`. */
export function nodePoolsIn(
  sources: readonly Source[],
  asker: string,
  warn: (message: string) => void,
): ScopeEntry[] {
  const pools = sources.flatMap((source) => {
    const { documents, failures } = analyseSource(source);
    const losses = [...failures, ...documents.flatMap(lostPools)];
    if (losses.length > 0) throw new UserError(losses.join('\n'));
    return documents.flatMap(scopeEntries).filter(({ resource }) => resource.kind === 'NodePool');
  });
  if (pools.length === 0) warn(`${asker} gave no NodePool. Check its path.`);
  const labelsByName = new Map<string, unknown>();
  for (const { resource } of pools) {
    const { name = '', labels } = resource.metadata;
    if (labelsByName.has(name) && !deepEqual(labelsByName.get(name), labels)) {
      warn(
        `${asker} gives the NodePool ${quote(name)} twice, with different labels. The last one counts. Remove the other.`,
      );
    }
    labelsByName.set(name, labels);
  }
  return pools;
}

/** Throws `UserError` if `nodepools` of a `.yurt.yaml` names what cannot be used. */
export function requireDeclaredPools(
  { repository, declared, plain, overlays: checked }: Selection,
  outcomeOf: (overlay: Overlay) => Outcome,
  warn: (message: string) => void,
): void {
  for (const [path, { files, overlays, settingsFile }] of declared) {
    const asker = `"nodepools" in ${repository.nameOf(settingsFile)}`;
    if (!repository.fileSystem.typeOf(path)) {
      throw new UserError(
        `${asker} names ${repository.nameOf(path)}, which does not exist. Correct the path.`,
      );
    }
    // What is in the run has its faults reported as findings.
    if (files.some((file) => plain.includes(file)) || overlays.some((one) => checked.includes(one)))
      continue;
    const [outcome] = overlays.map(outcomeOf);
    if (outcome?.failure !== undefined) throw new UserError(describeFailure(outcome));
    if (!outcome?.obstacle)
      nodePoolsIn(outcome?.build ? [outcome.build.output] : files, asker, warn);
  }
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
