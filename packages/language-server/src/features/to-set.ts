// What `kubectl yurt create yurtappset --from` makes of a workload, in its place.
import { type SetRequest, setFromWorkloads } from '@yurt-toolkit/core/author';
import { quoteSome, textAt, UserError } from '@yurt-toolkit/core/model';
import { lineBreakOf } from '@yurt-toolkit/core/yaml';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
} from 'vscode-languageserver';
import { type ManifestDocument, treeOf } from '../manifest/manifest.js';
import { showNoteCommand } from '../protocol/index.js';
import type { FileContext } from './context.js';
import { variantsOf } from './variants.js';

type Choice = Pick<SetRequest, 'pools' | 'selector'>;

const title = 'Turn into a YurtAppSet';

export function setsFromWorkload(context: FileContext, params: CodeActionParams): CodeAction[] {
  const { manifest, workspace } = context;
  const document = manifest.cursorAt(params.range.start)?.document;
  const isWhole = ['manifest', 'resource'].includes(workspace.roleOf(manifest.file));
  if (document === undefined || !isWhole || !isWorkload(document)) return [];
  // A light bulb on every line of every Deployment would be in the way.
  const kind = manifest.rangeOf(treeOf(document).spanOf(['kind']), document);
  const isForLightBulb = params.context.triggerKind === CodeActionTriggerKind.Automatic;
  if (isForLightBulb && kind.start.line !== params.range.start.line) return [];

  const confined = actionFor(context, document, `${title} for the pool that it runs in`, {});
  if (confined.edit) return [confined];
  const pools = commonPools(context);
  const forAll = actionFor(context, document, `${title} for every pool`, { selector: {} });
  const listing = pools.length > 0 ? [`${title} for ${quoteSome(pools)}`] : [];
  const actions = [...listing.map((one) => actionFor(context, document, one, { pools })), forAll];
  const possible = actions.filter(({ edit }) => edit);
  return possible.length > 0 || isForLightBulb ? possible : [forAll];
}

/** A base may name only the pools that each of its overlays has. */
function commonPools(context: FileContext): string[] {
  const [first = new Set<string>(), ...others] = variantsOf(context).map(
    ({ view }) =>
      new Set(
        view.generousScope.all('NodePool').flatMap((one) => one.resource.metadata.name ?? []),
      ),
  );
  return [...first].filter((name) => others.every((names) => names.has(name)));
}

function isWorkload({ source, analysis }: ManifestDocument): boolean {
  const [object] = analysis?.objects ?? [];
  return (
    !source.ownedBy &&
    !source.file.endsWith('.json') &&
    object?.place.path.length === 0 &&
    textAt(object.value, ['apiVersion']) === 'apps/v1' &&
    ['Deployment', 'StatefulSet'].includes(textAt(object.value, ['kind']) ?? '')
  );
}

/** One that cannot be made has no edit, and says why when it is chosen. */
function actionFor(
  { manifest, workspace, environment }: FileContext,
  document: ManifestDocument,
  label: string,
  choice: Choice,
): CodeAction {
  const { source } = document;
  const saying = (note: string): CodeAction => ({
    title: label,
    kind: CodeActionKind.RefactorRewrite,
    command: { title: label, command: showNoteCommand, arguments: [note] },
  });
  try {
    const { text, notes } = setFromWorkloads([{ document: source, path: [] }], {
      ...choice,
      settings: manifest.settings,
      nodePools: environment.generousScope.all('NodePool'),
    });
    const range = manifest.rangeOf({ start: 0, end: source.text.length }, document);
    const newText = text.replaceAll(/\r?\n/g, lineBreakOf(manifest.text));
    const changes = { [workspace.documents.uriOf(manifest.file)]: [{ range, newText }] };
    return { ...saying(notes.join(' ')), edit: { changes } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return saying(error.message);
  }
}
