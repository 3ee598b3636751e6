// Policies that are given without being checked. None of them may go missing unnoticed.
import { analyseSource, FileSummary, type Source } from '@yurt-toolkit/core/engine';
import { bindingKind, type ObjectEntry, policyKind } from '@yurt-toolkit/core/kinds';
import { quote, textAt, UserError } from '@yurt-toolkit/core/model';
import { filesUnder, isManifestName } from './file-system.js';
import type { ProjectFile } from './project-file.js';
import type { Repository } from './repository.js';
import type { Selection } from './selection.js';

/** `asker` is what messages call the option or setting. Throws `UserError`. */
export function policiesIn(
  sources: readonly Source[],
  asker: string,
  warn: (message: string) => void,
): FileSummary[] {
  const summaries = sources.map((source) => {
    const text = source.read();
    const { documents, failures } = analyseSource(source, text);
    const losses = documents
      .filter(({ readable, reading }) => !readable || reading?.findings.length)
      .map(
        ({ document: { file, line }, reading }) =>
          `${file}:${line}: Cannot take policies from this document. ${reading?.findings[0]?.message ?? 'Render it first.'}`,
      );
    if (failures.length + losses.length > 0)
      throw new UserError([...failures, ...losses].join('\n'));
    return new FileSummary(source, text, documents);
  });
  const policies = objectsAmong(summaries, policyKind);
  if (policies.length === 0) warn(`${asker} gave no ${policyKind}. Check its path.`);
  const bound = objectsAmong(summaries, bindingKind).map(({ value }) =>
    textAt(value, ['spec', 'policyName']),
  );
  for (const { name } of policies.filter((policy) => !bound.includes(policy.name))) {
    warn(
      `${asker} gives the policy ${quote(name)} without a binding, and it has no effect without one. Add a ${bindingKind}.`,
    );
  }
  return summaries;
}

export function objectsAmong(summaries: readonly FileSummary[], kind: string): ObjectEntry[] {
  return summaries.flatMap((summary) => summary.objectsOf(kind));
}

/** The files at the paths that `policies` of a `.yurt.yaml` names. */
export function filesAt(paths: readonly string[], repository: Repository): ProjectFile[] {
  const { fileSystem } = repository;
  return paths
    .flatMap((path) =>
      fileSystem.typeOf(path) === 'folder'
        ? filesUnder(fileSystem, path).filter(isManifestName)
        : path,
    )
    .map((path) => repository.fileAt(path));
}

/** Throws `UserError` if `policies` of a `.yurt.yaml` names what cannot be used. */
export function requireDeclaredPolicies(
  { repository, plain, overlays }: Selection,
  warn: (message: string) => void,
): void {
  const inRun = new Set(plain);
  const users = [...plain.map(({ path }) => path), ...overlays.map(({ node }) => node.file)];
  for (const declared of new Set(users.map((path) => repository.settings.policiesOf(path)))) {
    if (declared === undefined) continue;
    const asker = `"policies" in ${repository.nameOf(declared.settingsFile)}`;
    const absent = declared.paths.find((path) => !repository.fileSystem.typeOf(path));
    if (absent !== undefined) {
      throw new UserError(
        `${asker} names ${repository.nameOf(absent)}, which does not exist. Correct the path.`,
      );
    }
    const files = filesAt(declared.paths, repository);
    // A file of the run that cannot be read has that as a finding.
    if (files.every((file) => !inRun.has(file) || isReadable(file))) policiesIn(files, asker, warn);
  }
}

function isReadable(file: ProjectFile): boolean {
  const { documents } = analyseSource(file);
  return documents.every(({ readable }) => readable);
}
