import type { PlacedObject } from '@yurt-toolkit/core/engine';
import {
  componentSets,
  isRenderable,
  poolsOfAdmin,
  render,
  type Scope,
} from '@yurt-toolkit/core/kinds';
import { count, holdsVariable, memoize } from '@yurt-toolkit/core/model';
import type { Resource } from '@yurt-toolkit/schemas';
import type { CodeLens } from 'vscode-languageserver';
import { treeOf, treeOfText } from '../manifest/manifest.js';
import { ScopedResult } from '../manifest/scoped-result.js';
import { clientCommands, type PreviewSubject } from '../protocol/index.js';
import type { FileContext } from './context.js';
import { ownersIn, previewName, variantsOf } from './variants.js';

/** No more fit on the line above a base. */
const mostOverlays = 4;

/** An edit to one document leaves the resources of the others as they are. */
const titlesOf = memoize<Resource, ScopedResult<string | undefined>>(() => new ScopedResult());

/** One lens above each resource that makes workloads, `3 pools, 7 replicas`, for each overlay. */
export function codeLenses(context: FileContext): CodeLens[] {
  const { manifest, workspace, client } = context;
  const uri = workspace.documents.uriOf(manifest.file);
  const byText = new Map(manifest.documents.map((document) => [document.source.text, document]));
  const withFleetLens = new Set<number>();
  const variants = variantsOf(context).slice(0, mostOverlays);
  return variants.flatMap((variant) =>
    ownersIn(variant).flatMap(({ resource, object, from }, position) => {
      const { overlay, isUnbuilt, view } = variant;
      // As on a cluster, a pool that the environment is known to lack gets no workload.
      const complete = view.scope.all('NodePool').length > 0 && !object.variables;
      const scope = { ...view.generousScope, complete };
      const counts = from && titlesOf(resource).get(scope, (recorded) => titleOf(object, recorded));
      if (!counts) return [];
      // A build may be from before the last edit.
      const document = byText.get(from.document.text);
      const tree = document ? treeOf(document) : treeOfText(from.document.text);
      const start = from.document.offset + (tree.nodeAt(from.path)?.start ?? 0);
      const subject: PreviewSubject = { uri, resource: previewName(resource, overlay), position };
      const lens = (title: string, command: string): CodeLens => ({
        range: manifest.rangeOf({ start, end: start }),
        command: command ? { title, command, arguments: [subject] } : { title, command },
      });
      const place = overlay === undefined ? '' : `${overlay}${isUnbuilt ? ' (not built)' : ''}: `;
      const own = lens(place + counts, client.previews ? clientCommands.preview : '');
      if (!client.showsFleet || withFleetLens.has(start)) return own;
      withFleetLens.add(start);
      return [lens('Fleet table', clientCommands.showFleet), own];
    }),
  );
}

function titleOf({ resource, target, runs }: PlacedObject, scope: Scope): string | undefined {
  if (!resource || !target || !runs) return undefined;
  if (resource.kind === 'PlatformAdmin') {
    const named = [...new Set(poolsOfAdmin(resource))];
    const absent = named.filter((pool) => scope.complete && !scope.find('NodePool', pool));
    const pools = poolsTitle(named.length - absent.length, absent);
    const sets = componentSets(resource, scope, target);
    return sets ? `${pools}, ${count(sets.length, 'component')}` : pools;
  }
  if (!isRenderable(resource)) return undefined;
  const { pools, absent = [], objects, problems } = render(resource, scope, target);
  const poolCount = poolsTitle(pools.length, absent);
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

function poolsTitle(amount: number, absent: readonly string[]): string {
  return count(amount, 'pool') + (absent.length > 0 ? `, ${absent.length} missing` : '');
}
