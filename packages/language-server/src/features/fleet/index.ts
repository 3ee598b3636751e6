import { identify, isRenderable } from '@yurt-toolkit/core/kinds';
import type { FleetResult, FleetTable, PreviewSubject } from '../../protocol/index.js';
import { type LastCommit, notCommitted } from '../../workspace/last-commit.js';
import type { FileContext } from '../context.js';
import { positionFinder } from '../positions.js';
import { errorNotes } from '../preview.js';
import { previewName, type Variant, variantsOf } from '../variants.js';
import { type Subject, tableOf } from './table.js';

const mostTables = 10;

type InVariant = Subject & { readonly variant: Variant };

/** The tables of a document's sets and daemons. The one that is asked for comes first. */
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
  const errors = errorNotes(context, variants);
  const rank = ({ resource, variant }: InVariant): number =>
    previewName(resource, variant.overlay) === asked.resource ? 0 : 1;
  const subjects = variants
    .filter(({ isBroken }) => !isBroken)
    .flatMap((variant) => subjectsIn(variant, context))
    .sort((left, right) => rank(left) - rank(right));
  const tables = await Promise.all(
    subjects.slice(0, mostTables).map((one) => compared(one, context.manifest.file, lastCommit)),
  );

  const notes = [...errors];
  if (subjects.length > mostTables) {
    notes.push(
      `These are ${mostTables} of ${subjects.length} tables. Open another from the line above its set, or from its kustomization.`,
    );
  }
  if (subjects.length + notes.length === 0) {
    notes.push(
      'Nothing here has a fleet table. Open a YurtAppSet, YurtAppDaemon or UnitedDeployment.',
    );
  }
  const isInterrupted = errors.length > 0 && tables.every(({ rows }) => rows.length === 0);
  return { tables, notes, isInterrupted };
}

function subjectsIn(variant: Variant, { workspace, manifest }: FileContext): InVariant[] {
  const overlay = workspace.overlaysOf(manifest.file).find(({ name }) => name === variant.overlay);
  const locate = positionFinder(workspace, overlay && workspace.builds.outcomeOf(overlay).build);
  return variant.contributions.flatMap(({ object: { resource, target, place } }) =>
    resource && target && isRenderable(resource)
      ? { resource, target, place, scope: variant.scope, variant, locate }
      : [],
  );
}

async function compared(
  subject: InVariant,
  file: string,
  lastCommit: LastCommit,
): Promise<FleetTable> {
  const { overlay, isUnbuilt } = subject.variant;
  const committed = isUnbuilt
    ? 'The overlay is not built, so its changes are missing and restarts are not marked.'
    : await lastCommit.of(file, overlay);
  const withNote = (note: string): FleetTable => {
    const table = tableOf(subject, undefined);
    return { ...table, overlay, notes: [...table.notes, note] };
  };
  if (typeof committed === 'string') return withNote(committed);
  const old = committed.resources.get(identify(subject.resource));
  if (old === undefined) return withNote(notCommitted);
  return { ...tableOf(subject, { ...old, scope: committed.scope }), overlay };
}
