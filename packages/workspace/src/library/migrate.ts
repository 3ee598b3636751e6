import { migrateSources } from '@yurt-toolkit/core/migrate';
import type { Diagnostic, Location } from '@yurt-toolkit/core/model';
import { parseRuntime } from '@yurt-toolkit/core/schema';
import { apartnessAmong, scopeFinder } from '../environments/divide.js';
import { resolve } from '../paths.js';
import { openInput, refuseUnread, repositoryOf, rewritten, textsOf } from './input.js';
import type { Input, Rewritten, ValidateOptions } from './options.js';

export interface MigrateOptions extends ValidateOptions {
  /** As for `--to`: a release such as `1.7`, or `embedded`. */
  readonly to: string;
  /** As for `--allow-data-loss`: also migrates what would lose a setting or get new volume claims. */
  readonly allowDataLoss?: boolean;
}

export interface MigratedResource {
  readonly state: 'migrated' | 'refused' | 'current';
  /** Such as `YurtAppDaemon "web" (v1alpha1)`. */
  readonly subject: string;
  /** Such as `YurtAppSet v1beta1`. */
  readonly to?: string | undefined;
  /** What applying the result does to its pods. */
  readonly effect?: string | undefined;
  readonly location: Location;
  readonly notes: readonly string[];
}

/** Positions are in the input as it was. */
export interface MigrateResult extends Rewritten {
  readonly outcomes: readonly MigratedResource[];
  /** Why a resource was refused, and what else changes. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Rewrites the input for a release, as `kubectl yurt migrate --write` does. */
export function migrate(input: Input, options: MigrateOptions): MigrateResult {
  const to = parseRuntime('"to"', (options as Partial<MigrateOptions> | undefined)?.to ?? '');
  const texts = textsOf(input, options.file);
  const { selection, environments, scopeInputs } = openInput(texts, options, { together: true });
  const [repository] = repositoryOf(texts, options, ['/']);
  const others = [...texts.byName.keys()]
    .map((name) => resolve('/', name))
    .filter((path) => texts.arePaths && repository.settings.ignoresFile(path))
    .map((path) => repository.fileAt(path));
  const files = migrateSources(selection.plain, {
    to,
    others,
    areApart: apartnessAmong([...selection.plain, ...others], repository.settings),
    scopeOf: scopeFinder(environments, scopeInputs),
    kustomizedOf: (file) => repository.kustomizationsOf(resolve('/', file)),
    allowLoss: options.allowDataLoss,
  });
  refuseUnread(files);
  const migrated = files.map(({ source, after }) => [source.file, after] as const);
  return {
    ...rewritten({ ...texts, byName: new Map([...texts.byName, ...migrated]) }),
    outcomes: files.flatMap(({ outcomes }) => outcomes),
    diagnostics: files.flatMap(({ diagnostics }) => diagnostics),
  };
}
