// An Application edits the kustomization in its folder, and builds that.
import { isList, listAt, mapAt, type Path, textAt, valueAt } from '@yurt-toolkit/core/model';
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
    objectsIn(files, checkout, group, 'Application').flatMap((application) => {
      const several = valueAt(application.value, ['spec', 'sources']);
      const paths = isList(several)
        ? several.map((_, index) => ['spec', 'sources', index])
        : [['spec', 'source']];
      return paths.flatMap((path) => deploymentOf(application, path, checkout) ?? []);
    }),
};

function deploymentOf(
  { file, document, value }: FoundObject,
  path: Path,
  checkout: Checkout,
): Deployment | undefined {
  const source = mapAt(value, path);
  const written = textAt(source, ['path']);
  if (
    written === undefined ||
    source.plugin ||
    isElsewhere(textAt(source, ['repoURL']) ?? '', checkout)
  )
    return undefined;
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
  return {
    node: checkout.graph.generate(file, own.folder, place, fields),
    serverSide: listAt(value, ['spec', 'syncPolicy', 'syncOptions']).includes(
      'ServerSideApply=true',
    ),
  };
}

/** `[name=]image[:tag][@digest]`, as `kustomize edit set image` takes it. */
function imageEntry(text: string): object {
  const [, name, newName, newTag, digest] =
    /^(?:([^=]+)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/.exec(text) ?? [];
  return { name: name ?? newName, newName, newTag, digest };
}
