import type { PlacedObject, Source } from '@yurt-toolkit/core/engine';
import { type MigratedFile, migrateSources, type Outcome } from '@yurt-toolkit/core/migrate';
import { count, type Diagnostic as Finding, runtimeName, valueAt } from '@yurt-toolkit/core/model';
import { latestRelease } from '@yurt-toolkit/schemas';
import { apartnessAmong, folderOf } from '@yurt-toolkit/workspace';
import { pathOf } from '../workspace/files.js';
import type { FileContext } from './context.js';
import { rangeAt } from './diagnostics.js';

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
  const document = manifest.cursorAt(rangeAt(finding).start)?.document;
  if (document?.analysis === undefined) return undefined;

  const { openyurt } = manifest.settings;
  const to = openyurt === 'auto' ? latestRelease : openyurt;
  const sources = sourcesAround(context, document.analysis.objects);
  const scope = environment.generousScope;
  const { repository } = context.workspace;
  const paths = sources.map(({ file }) => ({ file, path: pathOf(file) }));
  const files = migrateSources(sources, {
    to,
    areApart: apartnessAmong(paths, repository.settings),
    kustomizedOf: (file) => repository.kustomizationsOf(pathOf(file)),
    scopeOf: () => scope,
    only: ({ document: { file, offset: start } }) =>
      file === manifest.file && start === document.source.offset,
  });
  const outcomes = files
    .flatMap((file) => file.outcomes)
    .filter(({ state }) => state === 'migrated');
  if (outcomes.length === 0) return undefined;
  const kinds = [...new Set(outcomes.map((outcome) => outcome.to))].join(', ');
  return {
    title: `Migrate to ${kinds} for ${runtimeName(to)}${caveats(outcomes, files)}`,
    files: files.filter(({ before, after }) => after !== before),
  };
}

/** An editor has no place for the report, so the title says what matters most in it. */
function caveats(outcomes: readonly Outcome[], files: readonly MigratedFile[]): string {
  const findings = files.flatMap(({ diagnostics }) => diagnostics);
  const warnings = findings.filter(({ rule }) => rule === 'changed-by-migration').length;
  const parts: string[] = [...new Set(outcomes.flatMap(({ effect }) => effect ?? []))];
  if (warnings > 0) parts.push(`"kubectl yurt migrate" shows ${count(warnings, 'warning')}`);
  return parts.length > 0 ? ` (${parts.join('; ')})` : '';
}

/** The file, and those that may hold the other half of a subject and its overrider. */
function sourcesAround(context: FileContext, objects: readonly PlacedObject[]): Source[] {
  const { workspace, manifest } = context;
  const nameOf = ({ value }: PlacedObject): unknown =>
    valueAt(value, ['subject', 'name']) ?? valueAt(value, ['metadata', 'name']);
  const names = new Set(objects.map(nameOf));
  const mayBeOtherHalf = ({ resource }: PlacedObject): boolean =>
    resource?.kind === 'YurtAppOverrider' ||
    (resource?.kind !== 'NodePool' && names.has(resource?.metadata.name));
  const folder = folderOf(pathOf(manifest.file));

  const others = workspace.documents.ofOpenYurt().filter(({ file, summary }) => {
    if (file === manifest.file) return false;
    if (summary.objects().some(mayBeOtherHalf)) return true;
    // An overrider with a mistake in it is in no summary, and must still hold its subject back.
    const isBeside = summary.usesPools && folderOf(pathOf(file)) === folder;
    return isBeside && workspace.documents.textOf(file)?.includes('YurtAppOverrider');
  });
  return [manifest.file, ...others.map(({ file }) => file)].map((file) => ({
    file,
    settings: workspace.settings.of(file).settings,
    read: () => workspace.documents.textOf(file) ?? '',
  }));
}
