import { basename, dirname } from 'node:path';
import { choosePools } from '@yurt-toolkit/core/kinds';
import {
  count,
  isObject,
  joinWords,
  type Path,
  runtimeName,
  valueAt,
} from '@yurt-toolkit/core/model';
import { describeField } from '@yurt-toolkit/core/schema';
import type { KindDefinition, Target } from '@yurt-toolkit/schemas';
import type { PoolEntry } from '@yurt-toolkit/core/engine';
import type { Hover, HoverParams } from 'vscode-languageserver';
import { type Cursor, type ManifestDocument, treeOf } from '../manifest/manifest.js';
import { shapeAt } from '../manifest/shapes.js';
import { objectAt, type WrittenObject } from '../manifest/written-object.js';
import { markdown, type Markup, plainText } from './markup.js';
import { mentionAt } from './pools/mentions.js';
import type { FileContext, OpenFile } from './context.js';

const mostListed = 20;

export function hover(context: FileContext, params: HoverParams): Hover | null {
  const { manifest, environment } = context;
  return hoverWith(context, params, (scalar, markup, cursor) => {
    const mention = mentionAt(cursor, manifest);
    const pool = mention && environment.pools.get(mention.name)?.definitions.at(-1);
    if (pool) return aboutPool(pool, markup);
    const { object, path } = objectAt(treeOf(cursor.document), scalar, manifest);
    return [
      ...aboutSelector(context, cursor.document, object, path, markup),
      ...aboutField(object, path, markup),
    ];
  });
}

/** `describe` gives paragraphs about the scalar under the pointer. */
export function hoverWith(
  { manifest, client }: OpenFile,
  { position }: HoverParams,
  describe: (scalar: Path, markup: Markup, cursor: Cursor) => string[],
): Hover | null {
  const cursor = manifest.cursorAt(position);
  if (cursor === undefined) return null;
  const { document, offset } = cursor;
  const { node, path } = treeOf(document).spotAt(offset);
  if (node.kind !== 'scalar' || offset < node.start || offset > node.end) return null;

  const markup = client.markdownHover ? markdown : plainText;
  const paragraphs = describe(path, markup, cursor);
  if (paragraphs.length === 0) return null;
  return {
    contents: { kind: markup.kind, value: paragraphs.join('\n\n') },
    range: manifest.rangeOf(node, document),
  };
}

/** An item of a list or an entry of a map is described by the field that holds it. */
function aboutField(object: WrittenObject, path: Path, markup: Markup): string[] {
  if (object.schema === undefined || path.length === 0) return [];
  const { definition, target } = object.schema;
  const name = String(path.at(-1));
  if (path.length === 1 && ['kind', 'apiVersion'].includes(name))
    return aboutKind(definition, target, markup);
  const parent = shapeAt(object, path.slice(0, -1));
  if (parent === undefined) return [];
  if (parent.type !== 'object') return aboutField(object, path.slice(0, -1), markup);
  const field = describeField(parent, name, target);
  if (field === undefined) return [];

  const { code, strong, prose } = markup;
  const availability =
    field.availability ?? (parent.owner === 'openyurt' ? servedBy(definition) : undefined);
  return [
    `${strong(name)}: ${code(field.type)}${field.required ? ', required' : ''}`,
    prose(field.description),
    field.values.length > 0 && `Values: ${field.values.map(code).join(', ')}`,
    field.default !== undefined && `Default: ${code(String(field.default))}`,
    availability &&
      `Available in: ${availability}.${field.available ? '' : ' The target does not have it.'}`,
  ].filter((paragraph): paragraph is string => Boolean(paragraph));
}

function aboutKind(definition: KindDefinition, target: Target, markup: Markup): string[] {
  const { strong, code, prose } = markup;
  return [
    `${strong(definition.kind)} ${code(definition.apiVersion)}`,
    prose(definition.description),
    `Available in: ${servedBy(definition)}.`,
    `Checked against ${runtimeName(target.openyurt)} and Kubernetes 1.${target.kubernetes}.`,
  ];
}

function servedBy({ served }: KindDefinition): string {
  return served.length > 0 ? `OpenYurt ${joinWords(served, 'and')}` : runtimeName('embedded');
}

function aboutSelector(
  { environment }: FileContext,
  { analysis }: ManifestDocument,
  object: WrittenObject,
  path: Path,
  { strong, code }: Markup,
): string[] {
  const depth = path.indexOf('nodepoolSelector');
  const analysed = analysis?.objects.find(({ place }) => place.path.at(-1) === object.root.at(-1));
  const selector = depth === -1 ? undefined : valueAt(analysed?.resource, path.slice(0, depth + 1));
  const shape = shapeAt(object, path.slice(0, depth + 1));
  if (!isObject(selector) || shape?.type !== 'object' || analysed?.target === undefined) return [];

  const scope = environment.generousScope;
  const known = scope.all('NodePool').length;
  if (known === 0) return ['The workspace has no NodePool to match this selector against.'];
  const names = choosePools([], selector, scope, analysed.target).map(({ name }) => name);
  const matches = strong(`Matches ${names.length} of ${count(known, 'pool')}`);
  return [names.length > 0 ? `${matches}: ${listed(names, code)}` : matches];
}

function aboutPool({ resource, place }: PoolEntry, { strong, code }: Markup): string[] {
  const { metadata, spec } = resource;
  const file = place?.document.file ?? '';
  const labels = Object.entries(metadata.labels ?? {}).map(([key, value]) => `${key}=${value}`);
  const taints = (spec?.taints ?? []).map(({ key = '', effect = '' }) => `${key}:${effect}`);
  return [
    `${strong('NodePool')} ${code(metadata.name ?? '')}, in ${code(`${basename(dirname(file))}/${basename(file)}`)}`,
    ...(spec?.type ? [`Type: ${code(spec.type)}`] : []),
    ...(labels.length > 0 ? [`Labels: ${listed(labels, code)}`] : []),
    ...(taints.length > 0 ? [`Taints: ${listed(taints, code)}`] : []),
  ];
}

function listed(texts: readonly string[], code: Markup['code']): string {
  const shown = texts.slice(0, mostListed).map(code).join(', ');
  return texts.length > mostListed ? `${shown} and ${texts.length - mostListed} more` : shown;
}
