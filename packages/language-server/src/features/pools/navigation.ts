import { basename } from 'node:path';
import { isDnsSubdomain, isLabelValue } from '@yurt-toolkit/core/kubernetes';
import { groupBy, joinWords, quote, UserError, valueAt } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import { filesUsedAs, folderOf } from '@yurt-toolkit/workspace';
import {
  type Location,
  type PrepareRenameResult,
  type Range,
  type ReferenceParams,
  type RenameParams,
  type TextDocumentPositionParams as AtPosition,
  TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { EnvironmentView } from '../../workspace/environment-view.js';
import { pathOf } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { FileContext } from '../context.js';
import { planDefinition } from '../plan-definition.js';
import { mayHideMention, mentionAt, type PoolMention, poolMentions } from './mentions.js';

const patchFields = [
  ['patches'],
  ['patchesStrategicMerge'],
  ['patchesJson6902'],
  ['spec', 'patches'],
];

type Mention = PoolMention & { readonly range: Range };
type Occurrence = Mention & Location & { readonly file: string };

export function definition(context: FileContext, params: AtPosition): Location[] {
  const name = mentionUnder(context, params)?.name;
  if (name === undefined) return planDefinition(context, params.position);
  const files = new Set(definingFiles(context.environment, name));
  const all = [...files].flatMap((file) => occurrencesIn(context.workspace, file, name));
  return all.filter(({ defines }) => defines).map(toLocation);
}

export function references(context: FileContext, params: ReferenceParams): Location[] {
  const name = mentionUnder(context, params)?.name;
  const all = name === undefined ? [] : occurrencesOf(context, name);
  return all.filter(({ defines }) => params.context.includeDeclaration || !defines).map(toLocation);
}

export function prepareRename(
  context: FileContext,
  params: AtPosition,
): PrepareRenameResult | null {
  const mention = mentionUnder(context, params);
  if (mention === undefined) return null;
  refuseForeignPool(context, mention.name);
  return { range: mention.range, placeholder: mention.name };
}

/** Throws `UserError` where the result would be invalid, or would reach into another environment. */
export function rename(context: FileContext, params: RenameParams): WorkspaceEdit | null {
  const { newName } = params;
  const name = mentionUnder(context, params)?.name;
  if (name === undefined || name === newName) return null;
  refuseForeignPool(context, name);
  if (!isDnsSubdomain(newName) || !isLabelValue(newName)) {
    throw new UserError(
      `A pool cannot be called ${quote(newName)}. Use up to 63 lowercase letters, digits, "-" and ".".`,
    );
  }
  const occurrences = occurrencesOf(context, name);
  for (const file of new Set(occurrences.map((occurrence) => occurrence.file))) {
    refuseSharedName(context.workspace, file, name);
    refuseInlinePatches(context.workspace, file, name);
    if (context.workspace.environments.viewOf(file).pools.get(newName)?.serves) {
      throw new UserError(`There already is a NodePool ${quote(newName)}. Choose another name.`);
    }
  }
  warnOfSkipped(context, name);
  // A name such as `no` or `1.10` is a string only in quotes.
  const spelling = toYaml(newName).trimEnd();
  const editOf = ({ range, bare }: Occurrence): TextEdit =>
    TextEdit.replace(range, bare ? spelling : newName);
  const byFile = [...groupBy(occurrences, ({ uri }) => [uri])];
  return { changes: Object.fromEntries(byFile.map(([uri, own]) => [uri, own.map(editOf)])) };
}

function mentionUnder({ manifest }: FileContext, { position }: AtPosition): Mention | undefined {
  const cursor = manifest.cursorAt(position);
  const mention = cursor && mentionAt(cursor, manifest);
  return mention && { ...mention, range: manifest.rangeOf(mention.span, cursor.document) };
}

function definingFiles({ pools }: EnvironmentView, name: string): string[] | undefined {
  return pools.get(name)?.definitions.flatMap(({ place }) => place?.document.file ?? []);
}

/** The folders whose NodePool a file means by a name. One that nobody defines stays in its folder. */
function homesOf(workspace: Workspace, file: string, name: string): string[] {
  const files = definingFiles(workspace.environments.viewOf(file), name) ?? [file];
  return [...new Set(files.map(pathOf).map(folderOf))];
}

/** The files that hold a name, and would mean the same pool by it as this file does. */
function filesNaming({ workspace, manifest }: FileContext, name: string): string[] {
  const homes = homesOf(workspace, manifest.file, name);
  const patches = workspace.repository.overlays.flatMap((one) => filesUsedAs(one, 'patch'));
  const ours = workspace.documents.ofOpenYurt().map(({ file }) => file);
  return [...new Set([manifest.file, ...ours, ...patches])]
    .filter((file) => workspace.documents.textOf(file)?.includes(name))
    .filter((file) => homesOf(workspace, file, name).some((home) => homes.includes(home)));
}

function occurrencesOf(context: FileContext, name: string): Occurrence[] {
  return filesNaming(context, name).flatMap((file) => occurrencesIn(context.workspace, file, name));
}

function warnOfSkipped(context: FileContext, name: string): void {
  const { workspace } = context;
  const skipped = filesNaming(context, name).filter((file) => {
    const manifest = workspace.documents.manifestOf(file);
    return manifest?.documents.some((document) => mayHideMention(document, manifest, name));
  });
  if (skipped.length === 0) return;
  const names = skipped.map((file) => quote(workspace.repository.nameOf(file)));
  context.warn(
    `${quote(name)} may be left in ${joinWords(names, 'and')}, where a mistake hides what it stands for. Repair the mistake, and change the name there by hand.`,
  );
}

function occurrencesIn(workspace: Workspace, file: string, name: string): Occurrence[] {
  const manifest = workspace.documents.manifestOf(file);
  if (manifest === undefined) return [];
  const uri = workspace.documents.uriOf(file);
  return manifest.documents
    .filter(({ source }) => source.text.includes(name))
    .flatMap((document) =>
      poolMentions(document, manifest)
        .filter((mention) => mention.name === name)
        .map((own) => ({ ...own, file, uri, range: manifest.rangeOf(own.span, document) })),
    );
}

function refuseForeignPool({ workspace, manifest, environment }: FileContext, name: string): void {
  refuseSharedName(workspace, manifest.file, name);
  if (environment.pools.get(name)?.serves !== false) return;
  const [home = ''] = homesOf(workspace, manifest.file, name);
  throw new UserError(
    `The NodePool ${quote(name)} belongs to the folder ${quote(basename(home))}, which is another environment. Rename it there.`,
  );
}

function refuseSharedName(workspace: Workspace, file: string, name: string): void {
  const homes = homesOf(workspace, file, name).map((home) => quote(basename(home)));
  if (homes.length <= 1) return;
  throw new UserError(
    `In ${quote(basename(file))}, ${quote(name)} stands for a NodePool in each of the folders ${joinWords(homes, 'and')}, so renaming one would break another. Use search and replace to rename them all.`,
  );
}

/** What a kustomization says of a pool is text to it, in which no name is known for sure. */
function refuseInlinePatches(workspace: Workspace, file: string, name: string): void {
  const namesIt = (patch: unknown): boolean =>
    [patch, valueAt(patch, ['patch']), valueAt(patch, ['target', 'name'])].some(
      (text) => typeof text === 'string' && text.split(/[^\w.-]+/).includes(name),
    );
  const overlays = workspace.overlaysOf(file);
  for (const path of overlays.flatMap((one) => filesUsedAs(one, 'kustomization'))) {
    const patches = (workspace.documents.manifestOf(path)?.objects ?? []).flatMap(({ value }) =>
      patchFields.flatMap((field) => valueAt(value, field)),
    );
    if (!patches.some(namesIt)) continue;
    throw new UserError(
      `A patch in ${quote(`${basename(folderOf(path))}/${basename(path)}`)} also names ${quote(name)}, and would be left behind. Use search and replace.`,
    );
  }
}

function toLocation({ uri, range }: Occurrence): Location {
  return { uri, range };
}
