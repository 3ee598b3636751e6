// A resource that is written into a kustomization or a patch is never deployed. It needs a file.
import { listAt, quote, UserError } from '@yurt-toolkit/core/model';
import { isKustomization, nodesIn } from '@yurt-toolkit/workspace';
import type { WorkspaceEdit } from 'vscode-languageserver';
import { Manifest, treeOf } from '../manifest/manifest.js';
import type { NewFileParams } from '../protocol/index.js';
import { fileOf } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

/** A kustomization itself, or the one that names a patch. */
export function kustomizationFor(workspace: Workspace, file: string): string | undefined {
  if (isKustomization(file)) return file;
  if (workspace.roleOf(file) !== 'patch') return undefined;
  const nodes = workspace.overlaysOf(file).flatMap(({ node }) => nodesIn(node));
  return nodes.find(
    (node) =>
      !node.isGenerated && node.uses.has(file) && !node.children.some(({ uses }) => uses.has(file)),
  )?.file;
}

/** The edit that adds a file to the `resources` of a kustomization. Throws `UserError`. */
export function listFile(
  workspace: Workspace,
  { kustomization, name }: NewFileParams,
): WorkspaceEdit {
  const file = fileOf(kustomization);
  const text = isKustomization(file) ? workspace.fileSystem.read(file) : '';
  const manifest = new Manifest(file, text, workspace.settings.of(file).settings);
  const { documents } = manifest;
  const document = documents.find(({ analysis }) => analysis?.objects.length) ?? documents[0];
  const listed = listAt(document?.analysis?.objects[0]?.value, ['resources']);
  if (listed.includes(name)) return {};
  const change =
    listed.length > 0
      ? { path: ['resources', listed.length], value: name }
      : { path: ['resources'], value: [name] };
  const isSound = documents.every(({ analysis }) => analysis?.readable && !analysis.reindented);
  const edits = isSound && document && treeOf(document).editsFor([{ action: 'set', ...change }]);
  if (!edits) {
    throw new UserError(
      `Cannot add ${quote(name)} to "resources", because the kustomization cannot be read. Repair it first.`,
    );
  }
  return { changes: { [kustomization]: manifest.editsOf(edits, document) } };
}
