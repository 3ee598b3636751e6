import type { Build, FileSummary } from '@yurt-toolkit/core/engine';
import type { ScopeEntry } from '@yurt-toolkit/core/kinds';
import type { ResourceSource, SourcesParams } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';

/** Where the workspace defines a resource of a cluster. An overlay may have given it its name. */
export function sourcesOf(workspace: Workspace, wanted: SourcesParams): ResourceSource[] {
  const { documents } = workspace;
  const isWanted = ({ resource: { kind, metadata } }: ScopeEntry): boolean =>
    kind === wanted.kind &&
    metadata.name === wanted.name &&
    // With no namespace, it goes to whichever kubectl is given.
    (!metadata.namespace || metadata.namespace === wanted.namespace);
  const placedIn = (summary: FileSummary, build?: Build): ResourceSource[] =>
    [...summary.entries, ...summary.workloads()]
      .filter(isWanted)
      .flatMap(({ resource, place }) =>
        place
          ? { ...documents.positionOf(place, ['metadata', 'name'], build), object: resource }
          : [],
      );

  const built = workspace.repository.overlays.flatMap((overlay) => {
    const { build } = workspace.builds.outcomeOf(overlay);
    const found = build ? placedIn(build.summary, build) : [];
    return found.map((source) => ({ ...source, overlay: overlay.name }));
  });
  const isUnbuilt = (file: string): boolean =>
    workspace.overlaysOf(file).some((overlay) => !workspace.builds.outcomeOf(overlay).build);
  const written = documents.ofOpenYurt().flatMap(({ file, summary }) => {
    const role = summary.kinds.has(wanted.kind) ? workspace.roleOf(file) : undefined;
    if (role === 'manifest') return placedIn(summary);
    if (role !== 'resource' || !isUnbuilt(file)) return [];
    return placedIn(summary).map((source) => ({ ...source, object: undefined }));
  });
  return [...built, ...written];
}
