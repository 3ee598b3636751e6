import type { Patch } from '../engine/index.js';
import { matchesAny } from '../engine/kustomize/selection.js';
import { quote, quoteSome, valueAt } from '../model/index.js';
import type { Candidate, Decision } from './candidates.js';
import { refusal, type Remark } from './draft.js';

/** What kustomizations do with a file. */
interface Kustomized {
  /** It is a patch or another input of theirs, and holds no whole resource. */
  readonly isFragment: boolean;
  /** The names of the overlays that use it. */
  readonly overlays: readonly string[];
  /** Every patch of those overlays. */
  readonly patches: readonly Patch[];
}

export type KustomizedOf = (file: string) => Kustomized | undefined;

const movedFields = /topology|workload|selector|poolName|nodepools|endpoints|entries|subject/;

/** Why a kustomization would break, or build something else, if these files were rewritten. */
export function kustomizeObstacles(decision: Decision, kustomizedOf: KustomizedOf): Remark[] {
  const { candidate, overrider } = decision;
  const remarks = patchObstacles(candidate, decision, kustomizedOf);
  if (overrider === undefined) return remarks;
  const overridden = kustomizedOf(overrider.source.file)?.overlays ?? [];
  const others = (kustomizedOf(candidate.source.file)?.overlays ?? []).filter(
    (name) => !overridden.includes(name),
  );
  if (others.length > 0 && overridden.length > 0) {
    const message = `Its YurtAppOverrider in ${quote(overrider.source.file)} is not part of ${quoteSome(others)}, and as tweaks it would be. Migrate this file without it, and write its entries as a patch.`;
    remarks.push(refusal(['metadata', 'name'], message));
  }
  const ofOverrider = patchObstacles(overrider, decision, kustomizedOf);
  return [...remarks, ...ofOverrider.map((remark): Remark => ({ ...remark, source: 'overrider' }))];
}

function patchObstacles(
  part: Candidate,
  { wanted }: Decision,
  kustomizedOf: KustomizedOf,
): Remark[] {
  const { kind, name, source, object } = part;
  const fits = (pattern: unknown, value: string | undefined): boolean =>
    matchesAny(typeof pattern === 'string' ? pattern : undefined, [value]);
  const breaks = ({ target }: Patch, patch: unknown): boolean => {
    if (target === undefined) {
      // kustomize finds the object of a merge patch by its version too.
      const isForIt =
        valueAt(patch, ['kind']) === kind && valueAt(patch, ['metadata', 'name']) === name;
      return isForIt && object.definition !== wanted;
    }
    const selects = (type: typeof wanted): boolean =>
      fits(target.group, type?.group) &&
      fits(target.kind, type?.kind) &&
      fits(target.version, type?.version) &&
      fits(target.name, name);
    if (!selects(object.definition)) return false;
    return !selects(wanted) || movedFields.test(JSON.stringify(patch ?? ''));
  };
  const files = (kustomizedOf(source.file)?.patches ?? []).flatMap((patch) =>
    patch.documents
      .filter(({ value }) => breaks(patch, value))
      .map(({ document }) => document.file),
  );
  if (files.length === 0) return [];
  const message = `A kustomize patch in ${quoteSome([...new Set(files)])} is written for this version, and would no longer apply. Take it out of its kustomization, migrate, and rewrite it; "kustomize build | kubectl yurt migrate -f -" shows beforehand what it must come to.`;
  return [refusal(['apiVersion'], message)];
}
