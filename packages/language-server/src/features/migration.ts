import type { PlacedObject, Source } from '@yurt-toolkit/core/engine';
import { type MigratedFile, migrateSources, type Outcome } from '@yurt-toolkit/core/migrate';
import { count, type Diagnostic as Finding, runtimeName, valueAt } from '@yurt-toolkit/core/model';
import { latestRelease } from '@yurt-toolkit/schemas';
import { folderOf } from '@yurt-toolkit/workspace';
import { pathOf } from '../workspace/files.js';
import type { FileContext } from './context.js';

/** The findings to which a migration is the answer. */
const deprecations = new Set([
  'outdated-version',
  'converted-version',
  'version-not-served',
  'kind-not-served',
  'no-controller',
  'lost-in-conversion',
]);

export interface Migration {
  readonly title: string;
  /** The files that change: the resource's, and its overrider's or subject's. */
  readonly files: readonly MigratedFile[];
}

/** What `kubectl yurt migrate --write` makes of the resource that a finding is about, if it can. */
export function migrationFor(context: FileContext, finding: Finding): Migration | undefined {
  const { manifest, environment } = context;
  if (!deprecations.has(finding.rule)) return undefined;
  const document = manifest.documentAt(manifest.startOf(finding));
  if (document?.analysis === undefined) return undefined;

  const { openyurt } = manifest.settings;
  const to = openyurt === 'auto' ? latestRelease : openyurt;
  const sources = sourcesAround(context, document.analysis.objects);
  const scope = environment.generousScope;
  const files = migrateSources(sources, {
    to,
    kustomizedOf: (file) => context.workspace.repository.kustomizationsOf(pathOf(file)),
    scopeOf: () => scope,
    only: ({ document: { file, offset: start } }) =>
      file === manifest.file && start === document.source.offset,
  });
  const outcomes = files
    .flatMap((file) => file.outcomes)
    .filter(({ state }) => state === 'migrated');
  if (outcomes.length === 0) return undefined;
  const warnings = files
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ rule }) => rule === 'changed-by-migration');

  return {
    title: `Migrate to ${kindsOf(outcomes)} for ${runtimeName(to)}${caveats(outcomes, warnings.length)}`,
    files: files.filter(({ before, after }) => after !== before),
  };
}

function kindsOf(outcomes: readonly Outcome[]): string {
  return [...new Set(outcomes.map(({ to }) => to))].join(', ');
}

/** An editor has no place for the report, so the title says what matters most in it. */
function caveats(outcomes: readonly Outcome[], warnings: number): string {
  const parts: string[] = [...new Set(outcomes.flatMap(({ effect }) => effect ?? []))];
  if (warnings > 0) parts.push(`"kubectl yurt migrate" shows ${count(warnings, 'warning')}`);
  return parts.length > 0 ? ` (${parts.join('; ')})` : '';
}

/** The file, and those that may hold the other half of a subject and its overrider. */
function sourcesAround(
  { workspace, manifest }: FileContext,
  objects: readonly PlacedObject[],
): Source[] {
  const names = new Set(
    objects.map(
      ({ value }) => valueAt(value, ['subject', 'name']) ?? valueAt(value, ['metadata', 'name']),
    ),
  );
  const sources: Source[] = [
    { file: manifest.file, settings: manifest.settings, read: () => manifest.text },
  ];
  for (const [file, summary] of workspace.summaries()) {
    const isRelated = summary
      .objects()
      .some(
        ({ resource }) =>
          resource?.kind === 'YurtAppOverrider' ||
          (resource?.kind !== 'NodePool' && names.has(resource?.metadata.name)),
      );
    // An overrider with a mistake in it is in no summary, and must still hold its subject back.
    const isBeside =
      summary.usesPools && folderOf(pathOf(file)) === folderOf(pathOf(manifest.file));
    const text =
      file !== manifest.file && (isRelated || isBeside) ? workspace.textOf(file) : undefined;
    if (text === undefined || !(isRelated || text.includes('YurtAppOverrider'))) continue;
    sources.push({ file, settings: workspace.settingsFor(file).settings, read: () => text });
  }
  return sources;
}
