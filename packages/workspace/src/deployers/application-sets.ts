// The values that an ApplicationSet's list and Git directory generators give to its template.
import { listAt, mapAt, ownValue, textAt } from '@yurt-toolkit/core/model';
import { isKustomization } from '../overlays/graph.js';
import { basename, folderOf, relative } from '../paths.js';
import type { Checkout } from './deployer.js';

type Values = Readonly<Record<string, unknown>>;

/** A field of the template, once for each Application. What is not known stays in braces. */
export function expansionsOf(text: string, set: unknown, checkout: Checkout): string[] {
  const all = listAt(set, ['spec', 'generators']).flatMap((generator) => [
    ...listAt(generator, ['list', 'elements']).map((element) => mapAt(element, [])),
    ...directoriesOf(listAt(generator, ['git', 'directories']), checkout),
  ]);
  const filledWith = (values: Values): string =>
    text.replace(/\{\{\s*\.?([\w.]+)\s*\}\}/g, (whole, key: string) => {
      return textAt(ownValue(values, key), []) ?? whole;
    });
  return text.includes('{{') ? [...new Set(all.map(filledWith))] : [text];
}

function directoriesOf(entries: readonly unknown[], { top, paths }: Checkout): Values[] {
  const patterns = entries.map((entry) => {
    const glob = (textAt(entry, ['path']) ?? '').replace(/[^\w*/]/g, '\\$&');
    const pattern = new RegExp(`^${glob.replace(/\*+/g, '[^/]*')}$`);
    return { pattern, excludes: mapAt(entry, []).exclude === true };
  });
  return paths
    .filter(isKustomization)
    .map((file) => relative(top, folderOf(file)))
    .filter((path) => {
      const matching = patterns.filter(({ pattern }) => pattern.test(path));
      return matching.length > 0 && !matching.some(({ excludes }) => excludes);
    })
    .map((path) => ({ path, 'path.path': path, 'path.basename': basename(path) }));
}
