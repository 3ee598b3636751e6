// An Application edits the kustomization in its folder, and builds that.
import { isList, listAt, mapAt, type Path, textAt, valueAt } from '@yurt-toolkit/core/model';
import type { Node } from '../overlays/graph.js';
import { expansionsOf } from './application-sets.js';
import { folderAt, type FoundObject, isElsewhere, objectsIn, pick } from './checkout.js';
import type { Checkout, Deployer, Deployment } from './deployer.js';

const group = 'argoproj.io';
const changes = [
  'patches',
  'components',
  'namePrefix',
  'nameSuffix',
  'namespace',
  'commonAnnotations',
];

export const argoCd: Deployer = {
  reads: (_, text) => text.includes(`${group}/v`),
  deployments: (files, checkout) =>
    ['Application', 'ApplicationSet']
      .flatMap((kind) => objectsIn(files, checkout, group, kind))
      .flatMap((object) => deploymentsOf(object, checkout)),
};

function deploymentsOf(object: FoundObject, checkout: Checkout): Deployment[] {
  const { value } = object;
  const spec = textAt(value, ['kind']) === 'Application' ? ['spec'] : ['spec', 'template', 'spec'];
  const several = valueAt(value, [...spec, 'sources']);
  const sources = isList(several)
    ? several.map((_, index) => [...spec, 'sources', index])
    : [[...spec, 'source']];
  const serverSide = listAt(value, [...spec, 'syncPolicy', 'syncOptions']).includes(
    'ServerSideApply=true',
  );
  return sources.flatMap((source) => {
    const written = textAt(value, [...source, 'path']);
    const options = JSON.stringify(mapAt(value, [...source, 'kustomize']));
    // Changes that a generator fills in are not known.
    if (written === undefined || (spec.length > 1 && options.includes('{{'))) return [];
    return expansionsOf(written, value, checkout)
      .flatMap((path) => nodeOf(object, source, path, checkout) ?? [])
      .map((node) => ({ node, serverSide }));
  });
}

function nodeOf(
  { file, document, value }: FoundObject,
  path: Path,
  written: string,
  checkout: Checkout,
): Node | undefined {
  const source = mapAt(value, path);
  if (source.plugin || isElsewhere(textAt(source, ['repoURL']) ?? '', checkout)) return undefined;
  const folder = folderAt(written, file, checkout);
  const own = folder === undefined ? undefined : checkout.graph.nodeAt(folder);
  if (own === undefined) return undefined;

  const options = mapAt(source, ['kustomize']);
  const fields = pick(options, changes);
  if (options.images)
    fields.images = listAt(options, ['images']).map((image) => imageEntry(String(image)));
  if (options.commonLabels) {
    const includeSelectors = options.labelWithoutSelector !== true;
    const includeTemplates = includeSelectors || options.labelIncludeTemplates === true;
    fields.labels = [{ pairs: options.commonLabels, includeSelectors, includeTemplates }];
  }
  if (options.ignoreMissingComponents === true) {
    fields.components = listAt(options, ['components']).filter((one) => !own.isAbsent(String(one)));
  }
  const place = { document, path: [...path, 'kustomize'] };
  return checkout.graph.generate(file, own.folder, place, fields);
}

/** `[name=]image[:tag][@digest]`, as `kustomize edit set image` takes it. */
function imageEntry(text: string): object {
  const [, name, newName, newTag, digest] =
    /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return { name: name ?? newName, newName, newTag, digest };
}
