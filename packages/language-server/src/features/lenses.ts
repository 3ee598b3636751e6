import type { PlacedObject } from '@yurt-toolkit/core/engine';
import {
  componentSets,
  isRenderable,
  type PlatformAdmin,
  poolsOfAdmin,
  render,
  type Scope,
} from '@yurt-toolkit/core/kinds';
import { count, holdsVariable } from '@yurt-toolkit/core/model';
import type { Target } from '@yurt-toolkit/schemas';
import type { CodeLens } from 'vscode-languageserver';
import { treeOf, treeOfText } from '../manifest/manifest.js';
import { clientCommands, type PreviewSubject } from '../protocol/index.js';
import { judgedDocuments } from './findings.js';
import type { FileContext } from './context.js';
import { positionsAmong, previewName, variantsOf } from './variants.js';

/** No more fit on the line above a base. */
const mostOverlays = 4;

interface Lens {
  readonly title: string;
  readonly resource: string;
  readonly position: number;
  readonly offset: number;
  readonly hasFleet: boolean;
}

/** One lens above each resource that makes workloads, `3 pools, 7 replicas`, for each overlay. */
export function codeLenses(context: FileContext): CodeLens[] {
  const { manifest, workspace, client } = context;
  const uri = workspace.uriOf(manifest.file);
  const isPlain = workspace.roleOf(manifest.file) === 'manifest';
  const lenses = isPlain ? plainLenses(context) : overlayLenses(context);
  const withFleetLens = new Set<number>();
  return lenses.flatMap(({ title, resource, position, offset, hasFleet }) => {
    const previewed: PreviewSubject = { uri, resource, position };
    const command = client.previews
      ? { title, command: clientCommands.preview, arguments: [previewed] }
      : { title, command: '' };
    const range = manifest.rangeOf({ start: offset, end: offset });
    if (!client.showsFleet || !hasFleet || withFleetLens.has(offset)) return { range, command };
    withFleetLens.add(offset);
    const fleet = {
      title: 'Fleet table',
      command: clientCommands.showFleet,
      arguments: [previewed],
    };
    return [fleet, command].map((one) => ({ range, command: one }));
  });
}

function plainLenses({ manifest, environment }: FileContext): Lens[] {
  const positionOf = positionsAmong(manifest.objects);
  return judgedDocuments(manifest).flatMap((document) => {
    const objects = document.analysis?.objects ?? [];
    const titles = document.memo.lensTitles.get(environment.generousScope, (scope) =>
      objects.map((object) => titleOf(object, scope)),
    );
    return objects.flatMap(({ resource, place }, index) => {
      const title = titles[index];
      if (resource === undefined || title === undefined) return [];
      const start = treeOf(document).nodeAt(place.path)?.start ?? 0;
      const position = positionOf(resource);
      return {
        title,
        resource: previewName(resource),
        position,
        hasFleet: isRenderable(resource),
        offset: document.source.offset + start,
      };
    });
  });
}

function overlayLenses(context: FileContext): Lens[] {
  const variants = variantsOf(context).slice(0, mostOverlays);
  return variants.flatMap(({ overlay = '', isUnbuilt, scope, contributions }) => {
    const positionOf = positionsAmong(contributions.map(({ object }) => object));
    return contributions.flatMap(({ object, from }) => {
      const counts = from && titleOf(object, scope);
      if (!counts || object.resource === undefined) return [];
      return {
        title: `${overlay}${isUnbuilt ? ' (not built)' : ''}: ${counts}`,
        resource: previewName(object.resource, overlay),
        position: positionOf(object.resource),
        hasFleet: isRenderable(object.resource),
        offset: from.offset + (treeOfText(from.text).nodeAt([])?.start ?? 0),
      };
    });
  });
}

function adminTitle(admin: PlatformAdmin, scope: Scope, target: Target): string {
  const pools = count(new Set(poolsOfAdmin(admin)).size, 'pool');
  const sets = componentSets(admin, scope, target);
  return sets ? `${pools}, ${count(sets.length, 'component')}` : pools;
}

function titleOf({ resource, target, runs }: PlacedObject, scope: Scope): string | undefined {
  if (!resource || !target || !runs) return undefined;
  if (resource.kind === 'PlatformAdmin') return adminTitle(resource, scope, target);
  if (!isRenderable(resource)) return undefined;
  const { pools, objects, problems } = render(resource, scope, target);
  const poolCount = count(pools.length, 'pool');
  if (problems.length > 0) {
    return pools.length > 0
      ? `${poolCount}, ${pools.length - objects.length} with errors`
      : undefined;
  }
  if (pools.length === 0 && scope.all('NodePool').length === 0) return 'No known pools';
  if (objects.some(({ object }) => holdsVariable(object.spec?.replicas))) return poolCount;
  // The API server gives one replica to a workload that names no number.
  const counts = objects.map(({ object }) => object.spec?.replicas ?? 1);
  const negative = counts.filter((replicas) => replicas < 0).length;
  if (negative > 0) return `${poolCount}, ${negative} with errors`;
  const replicas = counts.reduce((sum, one) => sum + one, 0);
  return `${poolCount}, ${count(replicas, 'replica')}`;
}
