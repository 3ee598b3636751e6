import { type MigratedFile, migrateSources } from '@yurt-toolkit/core/migrate';
import { count, UserError } from '@yurt-toolkit/core/model';
import { parseRuntime } from '@yurt-toolkit/core/schema';
import {
  apartnessAmong,
  folderOf,
  isManifestName,
  type ProjectFile,
  type Repository,
} from '@yurt-toolkit/workspace';
import {
  absolutePath,
  disk,
  PartialWriteError,
  rewriteTextFiles,
  topsAround,
} from '@yurt-toolkit/workspace/disk';
import { type ExitStatus, exitStatus } from '../cli/exit-status.js';
import type { ManifestOptions } from '../definitions/options.js';
import { openInput, openRepository, scopesOf, StandardInput } from '../input/index.js';
import { Report, reportOnStderr } from '../reporters/index.js';
import { formatOutcomes, migrationSummary } from '../reporters/migration.js';
import { print, printNote, stderr } from '../terminal/index.js';

export interface MigrateOptions extends ManifestOptions {
  readonly to: string;
  readonly write?: boolean;
  readonly allowDataLoss?: boolean;
}

export async function run(paths: string[], options: MigrateOptions): Promise<ExitStatus> {
  const to = parseRuntime('--to', options.to);
  if (options.kustomize) {
    throw new UserError(
      'migrate rewrites source files, and -k gives what kustomize builds. Name the folders with -R, or pipe a build in with "-f -".',
    );
  }
  const input = await openInput(paths, options, { together: true });
  const { plain, templates } = input.selection;
  const { settings } = input.selection.repository;
  const onDisk = plain.filter((source) => !(source instanceof StandardInput));
  const repository = openRepository({ files: plain, settings, tops: topsAround(onDisk) });
  const others = filesAround(onDisk, repository);
  const files = migrateSources(input.sources, {
    to,
    scopeOf: scopesOf(input),
    kustomizedOf: (file) => repository.kustomizationsOf(absolutePath(file)),
    areApart: apartnessAmong([...onDisk, ...others], settings),
    others,
    // A printed result replaces nothing.
    allowLoss: !options.write || options.allowDataLoss,
  });

  const report = reportOnStderr([...input.failures, ...files.flatMap(({ failures }) => failures)]);
  if (report.status === exitStatus.failed) {
    // What could not be read may be an overrider, or a NodePool with taints.
    printNote('Nothing was migrated, because a part of the input could not be read.');
    return report.status;
  }

  if (templates.length > 0)
    printNote(
      `Skipped ${count(templates.length, 'template')} of Helm charts. To see what they must come to, pipe in "helm template".`,
    );
  for (const file of files) {
    const { source, before, diagnostics } = file;
    await report.addFindings({ file: source.file, text: before, diagnostics });
    await report.flush();
    await print(formatOutcomes(file), stderr);
  }
  const written = options.write ? await write(files, report) : undefined;
  if (!options.write) await printAll(files);
  await print(migrationSummary(files, to, written), stderr);
  return report.status;
}

/** The other files of the repository and, since there may be none, of the same folders. */
function filesAround(files: readonly ProjectFile[], repository: Repository): ProjectFile[] {
  const folders = new Set(files.map(({ path }) => folderOf(path)));
  const beside = [...folders].flatMap((folder) => disk.list(folder).map(({ path }) => path));
  const taken = new Set(files.map(({ path }) => path));
  return [...new Set([...repository.paths, ...beside.filter(isManifestName)])]
    .filter((path) => !taken.has(path) && disk.typeOf(path) === 'file')
    .map((path) => repository.fileAt(path));
}

/** Returns how many files were replaced. Standard input is printed. */
async function write(files: readonly MigratedFile[], report: Report): Promise<number> {
  const changes = files.filter(({ before, after }) => before !== after);
  const changed = new Map(changes.map((file) => [file.source, file]));
  let written = 0;
  for (const sources of new Set([...changed.values()].map(({ savedWith }) => savedWith))) {
    const tied = sources.flatMap((source) => changed.get(source) ?? []);
    written += saveTogether(tied, report);
  }
  await printAll(files.filter(isPiped));
  return written;
}

function isPiped({ source }: MigratedFile): boolean {
  return source instanceof StandardInput;
}

function saveTogether(files: readonly MigratedFile[], report: Report): number {
  const onDisk = files.filter((file) => !isPiped(file));
  if (onDisk.length === 0) return 0;
  try {
    if (onDisk.length < files.length) {
      throw new UserError(
        'An overrider and its subject are saved together, and one of them is on stdin. Save it to a file first.',
      );
    }
    rewriteTextFiles(
      onDisk.map(({ source, before, after }) => ({ path: source.file, before, after })),
    );
    return onDisk.length;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    report.fail(error.message);
    if (files.length > 1 && !(error instanceof PartialWriteError)) {
      for (const { source } of onDisk)
        printNote(`${source.file} is left as it was, so that its overrider is not lost.`);
    }
    return 0;
  }
}

async function printAll(files: readonly MigratedFile[]): Promise<void> {
  const [first, ...others] = files;
  if (first?.source instanceof StandardInput && others.length === 0) {
    first.source.write(first.after);
    return print(first.source.bytes());
  }
  const texts = files.filter(({ isEmptied }) => !isEmptied).map(({ after }) => after);
  await print(texts.length === 1 ? texts.join('') : texts.map(asDocuments).join(''));
}

/** A separator first, or kubectl would take a stream that opens with JSON for JSON throughout. */
function asDocuments(text: string): string {
  const start = text.startsWith('---') ? '' : '---\n';
  return start + text + (text.endsWith('\n') ? '' : '\n');
}
