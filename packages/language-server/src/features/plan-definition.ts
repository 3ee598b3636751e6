import { planKind, rolloutKeys } from '@yurt-toolkit/core/kinds';
import type { Location, Position } from 'vscode-languageserver';
import { treeOf } from '../manifest/manifest.js';
import type { FileContext } from './context.js';
import { variantsOf } from './variants.js';

/** The RolloutPlan that the annotation at a position names, in each of the file's overlays. */
export function planDefinition(context: FileContext, position: Position): Location[] {
  const cursor = context.manifest.cursorAt(position);
  const tree = cursor && treeOf(cursor.document);
  const path = cursor ? (tree?.spotAt(cursor.offset).path ?? []) : [];
  const name = path.at(-1) === rolloutKeys.plan ? tree?.nodeAt(path) : undefined;
  if (name?.kind !== 'scalar') return [];
  const { documents } = context.workspace;
  const found = variantsOf(context).flatMap(({ view: { scope }, build }) => {
    const plans = [...scope.objects(planKind), ...scope.objectsBeyond(planKind)];
    const place = plans.find((plan) => plan.name === name.text)?.place;
    if (place === undefined) return [];
    const { uri, ...start } = documents.positionOf(place, ['metadata', 'name'], build);
    return { uri, range: { start, end: start } };
  });
  return [...new Map(found.map((location) => [JSON.stringify(location), location])).values()];
}
