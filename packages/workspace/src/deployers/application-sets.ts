// The Applications that an ApplicationSet's generators make of its template.
import { matchesSelector } from '@yurt-toolkit/core/kubernetes';
import { groupBy, isList, listAt, mapAt, scalarsIn, textAt } from '@yurt-toolkit/core/model';
import { basename, folderOf, isWithin, lineage, relative } from '../paths.js';
import { type IsOurs, matchesGlob } from './checkout.js';
import type { Checkout } from './deployer.js';
import { type Fields, merged, withTexts } from './fields.js';

/** By their names with dots, as in `path.basename`. One that is absent is not known. */
type Parameters = Readonly<Record<string, string>>;

export interface Repositories {
  readonly checkout: Checkout;
  readonly isOurs: (url: string) => IsOurs;
}

const mostApplications = 5000;
/** What a generator gives that asks a cluster or a server: some Applications, of unknown values. */
const unknown: readonly Parameters[] = [{}];

/** What is not known stays in braces. */
export function applicationsOf(set: unknown, repositories: Repositories): Fields[] {
  return listAt(set, ['spec', 'generators']).flatMap((generator) => {
    const own = Object.values(mapAt(generator, [])).map((one) => mapAt(one, ['template']));
    const template = own.reduce(merged, mapAt(set, ['spec', 'template']));
    return parametersOf(generator, repositories).map((one) => filled(template, one));
  });
}

function filled(fields: Fields, parameters: Parameters): Fields {
  return withTexts(fields, (text) =>
    text.replace(/\{\{([^{}]*)\}\}/g, (whole, expression: string) => {
      // `path[1]` and `index .path.segments 1` are both spelt with dots here.
      const name = expression
        .trim()
        .replace(/^(index\s+)?\.?|["\]]/g, '')
        .replace(/\s+|\[/g, '.');
      return textAt(parameters, [name]) ?? whole;
    }),
  );
}

function parametersOf(generator: unknown, repositories: Repositories): readonly Parameters[] {
  const { selector, ...kinds } = mapAt(generator, []);
  const [kind = '', options] = Object.entries(kinds)[0] ?? [];
  const values = { values: mapAt(options, ['values']) };
  return generated(kind, mapAt(options, []), repositories)
    .map((one) => ({ ...one, ...flattened(filled(values, one)) }))
    .filter((one) => isSelected(one, selector));
}

function generated(
  kind: string,
  options: Fields,
  repositories: Repositories,
): readonly Parameters[] {
  const [first, ...others] = listAt(options, ['generators']);
  switch (kind) {
    case 'list':
      return options.elementsYaml ? unknown : listAt(options, ['elements']).map(flattened);
    case 'git':
      return repositories.isOurs(textAt(options, ['repoURL']) ?? '') === 'no'
        ? unknown
        : fromGit(options, repositories.checkout);
    case 'matrix':
      return product(parametersOf(first, repositories), others[0], repositories);
    case 'merge':
      return others
        .map((other) => parametersOf(other, repositories))
        .reduce(
          (base, changes) => overridden(base, changes, listAt(options, ['mergeKeys'])),
          parametersOf(first, repositories),
        );
    default:
      return unknown;
  }
}

/** The second generator of a matrix may use the parameters of the first. */
function product(
  firsts: readonly Parameters[],
  second: unknown,
  repositories: Repositories,
): readonly Parameters[] {
  const all: Parameters[] = [];
  for (const first of firsts) {
    const seconds = parametersOf(filled(mapAt(second, []), first), repositories);
    if (all.length + seconds.length > mostApplications) return unknown;
    all.push(...seconds.map((one) => ({ ...one, ...first })));
  }
  return all;
}

/** Where a key is not known, a change may or may not apply, so both results are given. */
function overridden(
  base: readonly Parameters[],
  changes: readonly Parameters[],
  keys: readonly unknown[],
): readonly Parameters[] {
  const keyOf = (one: Parameters): string | undefined => {
    const values = keys.map((key) => textAt(one, [String(key)]));
    return values.includes(undefined) ? undefined : JSON.stringify(values);
  };
  const byKey = groupBy(changes, (one) => [keyOf(one)]);
  return base.flatMap((one) => {
    const key = keyOf(one);
    const [sure] = key === undefined ? [] : (byKey.get(key) ?? []);
    const possible = key === undefined ? changes : (byKey.get(undefined) ?? []);
    return [sure, ...possible].map((change) => ({ ...one, ...change }));
  });
}

function fromGit(options: Fields, { top, paths, graph }: Checkout): readonly Parameters[] {
  const prefix = textAt(options, ['pathParamPrefix']);
  const matching = (key: string, candidates: readonly string[]): string[] => {
    const entries = listAt(options, [key]).map((entry) => mapAt(entry, []));
    // Files are found by Git, whose star matches a slash too.
    const star = key === 'files' ? '.*' : '[^/]*';
    return candidates.filter((candidate) => {
      const found = entries.filter(({ path }) =>
        // A parameter that is not known may be any name.
        matchesGlob(String(path).replace(/\{\{[^{}]*\}\}/g, '*'), relative(top, candidate), star),
      );
      return found.length > 0 && !found.some(({ exclude }) => exclude === true);
    });
  };
  const ofPath = (folder: string, filename?: string): Parameters =>
    pathParameters(prefix ? `${prefix}.path` : 'path', relative(top, folder) || '.', filename);

  if (listAt(options, ['directories']).length > 0) {
    const folders = [...new Set([...new Set(paths.map(folderOf))].flatMap(lineage))].filter(
      (one) => one !== top && isWithin(top, one) && !/(^|\/)\./.test(relative(top, one)),
    );
    return matching('directories', folders).map((folder) => ofPath(folder));
  }
  return matching('files', paths).flatMap((file) => {
    const content = graph.files.documentsOf(file)[0]?.value;
    const own = ofPath(folderOf(file), basename(file));
    return (isList(content) ? content : [content]).map((one) => ({ ...flattened(one), ...own }));
  });
}

/** In the spellings of both kinds of template. */
function pathParameters(name: string, path: string, filename = ''): Parameters {
  const normalized = (text: string): string => text.toLowerCase().replace(/[^a-z\d.-]/g, '-');
  const segments = path.split('/');
  const parts = {
    ...Object.fromEntries(segments.entries()),
    path,
    segments,
    basename: basename(path),
    basenameNormalized: normalized(basename(path)),
    filename,
    filenameNormalized: normalized(filename),
  };
  return { ...flattened({ [name]: parts }), [name]: path };
}

function flattened(value: unknown): Parameters {
  return Object.fromEntries(scalarsIn(value).map((one) => [one.path.join('.'), String(one.value)]));
}

/** A requirement on a parameter that may be unknown is taken as met. */
function isSelected(parameters: Parameters, selector: unknown): boolean {
  const labels = Object.entries(mapAt(selector, ['matchLabels']));
  const requirements = [
    ...labels.map(([key, value]) => ({ key, operator: 'In', values: [value] })),
    ...listAt(selector, ['matchExpressions']),
  ].map((one) => ({
    key: textAt(one, ['key']) ?? '',
    operator: textAt(one, ['operator']) ?? '',
    values: listAt(one, ['values']).map(String),
  }));
  const isKnown = Object.keys(parameters).some((key) => !key.startsWith('values.'));
  const matchExpressions = requirements.filter(({ key }) => isKnown || key in parameters);
  return matchesSelector({ matchExpressions }, parameters);
}
