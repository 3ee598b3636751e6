import { sep } from 'node:path';
import { historiesOf, textAt } from '@yurt-toolkit/core/engine';
import type { Scope } from '@yurt-toolkit/core/kinds';
import type { Diagnostic } from '@yurt-toolkit/core/model';
import type { PoolEntry } from '@yurt-toolkit/workspace';
import {
  diagnoseOutcome,
  isWorthBuilding,
  type Outcome,
  type Role,
} from '@yurt-toolkit/workspace/repository';
import { ScopedResult } from '../../manifest/scoped-result.js';
import type { Header } from '../../manifest/written-object.js';
import { type FileSummary, summaryOf } from '../summary.js';
import { keyOf } from './builds.js';

/** One outcome of an overlay, with what the editor derives from it. */
export class OverlayView {
  readonly key: string;
  readonly outcome: Outcome;
  /** The files that it takes whole resources from. */
  readonly resourceFiles: readonly string[];
  /** Of what kustomize printed. */
  readonly built: FileSummary | undefined;
  /** The built pools, each at the place where it was written. */
  readonly builtPools: readonly PoolEntry[] | undefined;
  private histories: ReturnType<typeof historiesOf> | undefined;
  private readonly found = new ScopedResult<readonly Diagnostic[]>();

  /** kustomize's words name files from `root`, as they do when `validate` runs there. */
  constructor(outcome: Outcome, root: string | undefined) {
    const { overlay, build, failure } = outcome;
    this.key = keyOf(overlay);
    this.outcome = { ...outcome, failure: root ? failure?.replaceAll(root + sep, '') : failure };
    this.resourceFiles = this.filesUsedAs('resource');
    if (build === undefined) return;
    this.built = summaryOf(build.output.read(), build.documents);
    this.builtPools = this.built.objects.flatMap((object) => {
      const { resource, target, place } = object;
      if (resource?.kind !== 'NodePool' || !resource.metadata.name || !target) return [];
      return { resource, target, place: build.sourcesOf(object)[0] ?? place };
    });
  }

  filesUsedAs(role: Role): string[] {
    return [...this.outcome.overlay.node.uses].flatMap(([path, use]) => (use === role ? path : []));
  }

  get concernsOpenYurt(): boolean {
    return isWorthBuilding(this.outcome.overlay);
  }

  /** The first of OpenYurt's objects that a file patches. This needs no build. */
  patchTargetOf(file: string): Header | undefined {
    for (const { kind, layers } of (this.histories ??= historiesOf(this.outcome.overlay.node))) {
      const [resource, ...patches] = layers;
      const apiVersion = textAt(resource?.value, 'apiVersion');
      const isPatched = patches.some(({ written }) => written.document.file === file);
      if (isPatched && apiVersion?.includes('openyurt.io')) return { kind, apiVersion };
    }
    return undefined;
  }

  /** In all its files. */
  findings(scope: Scope): readonly Diagnostic[] {
    const found = this.found.get(scope, (recorded) =>
      diagnoseOutcome(this.outcome, { scope: recorded }),
    );
    // A related place may be in a file outside the build, which moves on its own.
    if (found.some(({ related }) => related)) this.found.forget();
    return found;
  }
}
