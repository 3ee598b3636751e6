// What a file's text ends up as: itself or, in a kustomization, one variant for each overlay.
import type { PlacedObject } from '@yurt-toolkit/core/engine';
import { identityOf, ownsObjects, type Scope } from '@yurt-toolkit/core/kinds';
import type { SourceDocument } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import type { Overlay } from '@yurt-toolkit/workspace';
import type { FileContext } from './context.js';

type Surroundings = Omit<FileContext, 'client' | 'warn'>;

export interface Contribution {
  readonly object: PlacedObject;
  /** The document of the file that defines or patches it, if there is one. */
  readonly from?: SourceDocument | undefined;
}

export interface Variant {
  /** Absent for a plain file. */
  readonly overlay?: string;
  /** Whether the objects lack the changes that their overlay makes. */
  readonly isUnbuilt?: boolean;
  /** Whether that is because kustomize fails, as it does on a half-typed line in any of its files. */
  readonly isBroken?: boolean;
  readonly scope: Scope;
  readonly contributions: readonly Contribution[];
}

/** Names a resource in a way that survives edits around it. */
export function previewName({ kind, metadata }: Resource, overlay?: string): string {
  const identity = identityOf(kind, metadata.name ?? '', metadata.namespace);
  return overlay === undefined ? identity : `${overlay}:${identity}`;
}

/** Counts the resources that have a preview. A resource keeps its position when it is renamed. */
export function positionsAmong(objects: readonly PlacedObject[]): (resource: Resource) => number {
  const owners = objects.flatMap(({ resource }) =>
    resource && ownsObjects(resource) ? resource : [],
  );
  const positions = new Map<Resource, number>(owners.map((resource, index) => [resource, index]));
  return (resource) => positions.get(resource) ?? -1;
}

export function variantsOf(context: Surroundings): Variant[] {
  const { workspace, manifest, environment } = context;
  const overlays = workspace.overlaysOf(manifest.file);
  if (overlays.length > 0) return overlays.map((overlay) => variantIn(overlay, context));
  const isPlain = workspace.roleOf(manifest.file) === 'manifest';
  return isPlain ? [{ scope: environment.generousScope, contributions: asWritten(context) }] : [];
}

function variantIn(overlay: Overlay, context: Surroundings): Variant {
  const { workspace, manifest } = context;
  const { build, failure } = workspace.builds.outcomeOf(overlay);
  const scope = workspace.viewIn(overlay, manifest.file).generousScope;
  const use = overlay.node.uses.get(manifest.file);
  if (build === undefined) {
    const contributions = use === 'resource' ? asWritten(context) : [];
    const isBroken = failure !== undefined;
    return { overlay: overlay.name, isUnbuilt: true, isBroken, scope, contributions };
  }
  const contributions = build.summary.objects().flatMap((object) => {
    const place = build.sourcesOf(object).find(({ document }) => document.file === manifest.file);
    return place || use === 'kustomization' ? { object, from: place?.document } : [];
  });
  return { overlay: overlay.name, scope, contributions };
}

function asWritten({ manifest }: Surroundings): Contribution[] {
  return manifest.objects.map((object) => ({ object, from: object.place.document }));
}
