// What a file's text ends up as: itself or, in a kustomization, one variant for each overlay.
import type { Build, PlacedObject } from '@yurt-toolkit/core/engine';
import {
  identityOf,
  ownsObjects,
  type PlatformAdmin,
  type WorkloadResource,
} from '@yurt-toolkit/core/kinds';
import type { Place } from '@yurt-toolkit/core/model';
import type { Resource, Target } from '@yurt-toolkit/schemas';
import type { Overlay } from '@yurt-toolkit/workspace';
import type { EnvironmentView } from '../workspace/environment-view.js';
import type { FileContext } from './context.js';

type Surroundings = Pick<FileContext, 'workspace' | 'manifest'>;

interface Contribution {
  readonly object: PlacedObject;
  /** Where the file defines or patches it, if it does. */
  readonly from?: Place | undefined;
}

export interface Variant {
  /** Absent for a plain file. */
  readonly overlay?: string;
  readonly build?: Build;
  /** Whether the objects lack the changes that their overlay makes. */
  readonly isUnbuilt?: boolean;
  /** Whether that is because kustomize fails, as it does on a half-typed line in any of its files. */
  readonly isBroken?: boolean;
  readonly view: EnvironmentView;
  readonly contributions: readonly Contribution[];
}

/** A resource that makes workloads, and so has a lens, a preview and a fleet table. */
export interface Owner extends Contribution {
  readonly resource: WorkloadResource | PlatformAdmin;
  readonly target: Target;
}

/** Names a resource in a way that survives edits around it. */
export function previewName({ kind, metadata }: Resource, overlay?: string): string {
  const identity = identityOf(kind, metadata.name ?? '', metadata.namespace);
  return overlay === undefined ? identity : `${overlay}:${identity}`;
}

/** Each keeps its position among these when it is renamed. */
export function ownersIn({ contributions }: Variant): Owner[] {
  return contributions.flatMap(({ object, from }) => {
    const { resource, target } = object;
    return resource && target && ownsObjects(resource) ? { object, from, resource, target } : [];
  });
}

export function variantsOf(context: Surroundings): Variant[] {
  const { workspace, manifest } = context;
  const overlays = workspace.overlaysOf(manifest.file);
  if (overlays.length > 0) return overlays.map((overlay) => variantIn(overlay, context));
  if (workspace.roleOf(manifest.file) !== 'manifest') return [];
  return [
    { view: workspace.environments.viewOf(manifest.file), contributions: asWritten(context) },
  ];
}

function variantIn(overlay: Overlay, context: Surroundings): Variant {
  const { workspace, manifest } = context;
  const { build, failure } = workspace.builds.outcomeOf(overlay);
  const view = workspace.environments.viewIn(overlay, manifest.file);
  const use = overlay.node.uses.get(manifest.file);
  if (build === undefined) {
    const contributions = use === 'resource' ? asWritten(context) : [];
    const isBroken = failure !== undefined;
    return { overlay: overlay.name, isUnbuilt: true, isBroken, view, contributions };
  }
  const contributions = build.summary.objects().flatMap((object) => {
    const place = build.sourcesOf(object).find(({ document }) => document.file === manifest.file);
    const from = place && { document: place.document, path: [] };
    return from || use === 'kustomization' ? { object, from } : [];
  });
  return { overlay: overlay.name, build, view, contributions };
}

function asWritten({ manifest }: Surroundings): Contribution[] {
  return manifest.objects.map((object) => ({ object, from: object.place }));
}
