// kustomize-controller edits or generates the kustomization in a folder, builds it, fills in
// variables and applies the result server-side.
import { listAt, mapAt, textAt } from '@yurt-toolkit/core/model';
import ignore from 'ignore';
import { filesUnder } from '../file-system.js';
import { isKustomization, kustomizationIn } from '../overlays/graph.js';
import { basename, folderOf, isWithin, join, lineage, relative, resolve } from '../paths.js';
import { folderAt, isElsewhere, objectsIn, pick } from './checkout.js';
import type { Checkout, Deployer, Deployment } from './deployer.js';
import { changes, type FluxKustomization, kustomizationsIn, variablesOf } from './flux-objects.js';

/** The YAML that source-controller leaves out of every Git artifact. */
const alwaysIgnored = [
  '.github/',
  '.circleci/',
  '.travis.yml',
  '.gitlab-ci.yml',
  'appveyor.yml',
  '.drone.yml',
  'cloudbuild.yaml',
  'codeship-services.yml',
  'codeship-steps.yml',
  '.goreleaser.yml',
  '.sops.yaml',
  '.flux.yaml',
];

interface Sources {
  readonly repositories: readonly unknown[];
  readonly generators: readonly unknown[];
}

export const flux: Deployer = {
  reads: (_, text) => text.includes('.fluxcd.io'),
  deployments(files, checkout) {
    const valuesOf = (group: string, kind: string): unknown[] =>
      objectsIn(files, checkout, group, kind).map(({ value }) => value);
    const sources = {
      repositories: valuesOf('source.toolkit.fluxcd.io', 'GitRepository'),
      generators: valuesOf('source.extensions.fluxcd.io', 'ArtifactGenerator'),
    };
    return kustomizationsIn(files, checkout).flatMap(
      (one) => deploymentOf(one, sources, checkout) ?? [],
    );
  },
};

function deploymentOf(
  object: FluxKustomization,
  sources: Sources,
  checkout: Checkout,
): Deployment | undefined {
  const { file, place, spec } = object;
  const { graph } = checkout;
  const path = pathInRepository(spec, sources, checkout);
  const folder = path === undefined ? undefined : folderAt(path, file, checkout);
  // An object that deploys its own folder is Flux's bootstrap.
  if (folder === undefined || isWithin(folder, file)) return undefined;

  const fields = pick({ ...spec, namespace: spec.targetNamespace }, [...changes, 'namespace']);
  const pairs = mapAt(spec, ['commonMetadata', 'labels']);
  if (Object.keys(pairs).length > 0) fields.labels = [{ pairs }];
  if (spec.ignoreMissingComponents === true) {
    const exists = (one: unknown): boolean =>
      !!graph.fileSystem.typeOf(resolve(folder, String(one)));
    fields.components = listAt(spec, ['components']).filter(exists);
  }
  if (!graph.nodeAt(folder)) {
    const [ignored] = named(sources.repositories, spec.sourceRef).map((one) =>
      textAt(one, ['spec', 'ignore']),
    );
    fields.resources = resourcesUnder(folder, ignored, checkout).map((one) =>
      relative(folder, one),
    );
  }
  const node = graph.generate(file, folder, place, fields);
  return { node, serverSide: true, substitutes: true, variables: variablesOf(object, checkout) };
}

function named(objects: readonly unknown[], reference: unknown): unknown[] {
  return objects.filter((one) => textAt(one, ['metadata', 'name']) === textAt(reference, ['name']));
}

/** Undefined if the source is another repository. */
function pathInRepository(
  spec: FluxKustomization['spec'],
  sources: Sources,
  checkout: Checkout,
): string | undefined {
  const urlsOf = (reference: unknown): string[] =>
    named(sources.repositories, reference).flatMap((one) => textAt(one, ['spec', 'url']) ?? []);
  const isOurs = (reference: unknown): boolean => {
    const urls = textAt(reference, ['kind']) === 'GitRepository' ? urlsOf(reference) : [];
    const bootstrap = urlsOf({ name: 'flux-system' });
    return urls.length === 0 || urls.some((url) => !isElsewhere(url, checkout, bootstrap));
  };
  const path = textAt(spec, ['path']) ?? '.';
  if (textAt(spec, ['sourceRef', 'kind']) !== 'ExternalArtifact')
    return isOurs(spec.sourceRef) ? path : undefined;

  // An ArtifactGenerator copies folders of its sources to new places.
  for (const generator of sources.generators) {
    const copies = listAt(generator, ['spec', 'artifacts'])
      .filter((artifact) => textAt(artifact, ['name']) === textAt(spec, ['sourceRef', 'name']))
      .flatMap((artifact) => listAt(artifact, ['copy']));
    for (const copy of copies) {
      const [, alias, from, glob] =
        /^@([^/]+)\/([^*]*)(\*\*)?$/.exec(textAt(copy, ['from']) ?? '') ?? [];
      const to = resolve('/', textAt(copy, ['to'])?.replace('@artifact', '.') ?? '');
      const source = listAt(generator, ['spec', 'sources']).find(
        (one) => textAt(one, ['alias']) === alias,
      );
      const wanted = resolve('/', path);
      if (from === undefined || !isOurs(source)) continue;
      // Without a glob the folder itself is copied, and a build of its new parent takes it in.
      const copied = glob ? to : join(to, basename(from));
      if (isWithin(copied, wanted)) return join(from, relative(copied, wanted));
      if (wanted === to && from.endsWith('/')) return from;
    }
  }
  return undefined;
}

/** Every manifest and kustomization below. `ignored` is `spec.ignore` of the GitRepository. */
function resourcesUnder(
  folder: string,
  ignored: string | undefined,
  { top, graph }: Checkout,
): string[] {
  const { fileSystem, files } = graph;
  const isIgnored = (path: string): boolean =>
    lineage(folderOf(path))
      .filter((above) => isWithin(top, above))
      .some((above) => {
        const own = files.textOf(join(above, '.sourceignore'));
        const patterns = above === top ? [...alwaysIgnored, own, ignored ?? ''].join('\n') : own;
        return (
          patterns !== '' &&
          ignore({ ignorecase: false }).add(patterns).ignores(relative(above, path))
        );
      });
  const isKustomized = (path: string): boolean => !!kustomizationIn(folderOf(path), fileSystem);
  return filesUnder(fileSystem, folder, isKustomized)
    .filter((path) => isKustomization(path) || (/\.ya?ml$/.test(path) && !isKustomized(path)))
    .filter((path) => !isIgnored(path))
    .map((path) => (isKustomization(path) ? folderOf(path) : path));
}
