import { identify } from '@yurt-toolkit/core/kinds';
import { quoteSome } from '@yurt-toolkit/core/model';
import { nodesIn } from '@yurt-toolkit/workspace';
import type { FleetResult, FleetTable, PreviewSubject } from '../../protocol/index.js';
import { type LastCommit, notCommitted } from '../../workspace/last-commit.js';
import type { FileContext } from '../context.js';
import { errorNotes } from '../preview.js';
import { type Owner, ownersIn, previewName, type Variant, variantsOf } from '../variants.js';
import { tableOfAdmin } from './platform-admin.js';
import { type Subject, tableOf } from './table.js';

const mostTables = 10;

type InVariant = Owner & { readonly variant: Variant };

/** The tables of a document's resources. The one that is asked for comes first. */
export async function fleet(
  context: FileContext | undefined,
  asked: PreviewSubject,
  lastCommit: LastCommit,
): Promise<FleetResult> {
  if (context === undefined) {
    const notes = ['The document is closed. Open it again to see its pools.'];
    return { tables: [], notes, isInterrupted: true };
  }
  const variants = variantsOf(context);
  const errors = [...errorNotes(context, variants), ...unreadableOverlays(context)];
  const rank = ({ resource, variant }: InVariant): number =>
    previewName(resource, variant.overlay) === asked.resource ? 0 : 1;
  const owners = variants
    .filter(({ isBroken }) => !isBroken)
    .flatMap((variant) => ownersIn(variant).map((owner) => ({ ...owner, variant })))
    .sort((left, right) => rank(left) - rank(right));
  const tables = await Promise.all(
    owners.slice(0, mostTables).map((one) => compared(one, context, lastCommit)),
  );

  const notes = [...errors];
  if (owners.length > mostTables) {
    notes.push(
      `These are ${mostTables} of ${owners.length} tables. Open another from the line above its set, or from its kustomization.`,
    );
  }
  if (owners.length + notes.length === 0) {
    notes.push(
      'Nothing here has a fleet table. Open a YurtAppSet, YurtAppDaemon, UnitedDeployment or PlatformAdmin.',
    );
  }
  const isInterrupted = errors.length > 0 && tables.every(({ rows }) => rows.length === 0);
  return { tables, notes, isInterrupted };
}

/** Nothing tells what such a kustomization includes, so it is among no base's overlays. */
function unreadableOverlays({ workspace, manifest }: FileContext): string[] {
  const own = new Set(workspace.overlaysOf(manifest.file));
  const names = workspace.repository.overlays
    .filter((one) => !own.has(one) && nodesIn(one.node).some((node) => node.isUnreadable))
    .map(({ name }) => name);
  if (own.size === 0 || names.length === 0) return [];
  return [
    `A table may be missing for ${quoteSome(names)}, whose kustomization cannot be read. Repair its YAML.`,
  ];
}

async function compared(
  { resource, target, object, variant: { overlay, isUnbuilt, view, build } }: InVariant,
  { workspace, manifest }: FileContext,
  lastCommit: LastCommit,
): Promise<FleetTable> {
  const committed = isUnbuilt
    ? 'The overlay is not built, so its changes are missing and restarts are not marked.'
    : await lastCommit.of(manifest.file, overlay);
  const past = typeof committed === 'string' ? undefined : committed;
  const locate: Subject['locate'] = (place, path) =>
    workspace.documents.positionOf(place, path, build);
  const subject = { target, place: object.place, scope: view.generousScope, locate };
  const old = past?.resources.get(identify(resource));
  const table =
    resource.kind === 'PlatformAdmin'
      ? tableOfAdmin({ ...subject, resource }, past?.scope)
      : tableOf({ ...subject, resource }, past && old && { ...old, scope: past.scope });
  const why = typeof committed === 'string' ? committed : notCommitted;
  const isCompared = resource.kind === 'PlatformAdmin' ? past : old;
  return { ...table, overlay, notes: isCompared ? table.notes : [...table.notes, why] };
}
