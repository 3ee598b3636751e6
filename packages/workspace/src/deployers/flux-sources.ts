// Which folder of this repository a Flux source and a path stand for, and which files Flux gets.
import { getOrMake, listAt, mapAt, textAt, valueAt } from '@yurt-toolkit/core/model';
import ignore from 'ignore';
import { basename, folderOf, isWithin, join, lineage, relative, resolve } from '../paths.js';
import { type IsOurs, objectsIn, urlJudge } from './checkout.js';
import type { Checkout } from './deployer.js';
import type { Fields } from './fields.js';

/** The source from which `flux bootstrap` has Flux read its own objects. */
const bootstrap = 'flux-system';

/** The YAML that source-controller leaves out of a source that has no patterns of its own. */
const ignoredByDefault = `.github/
.circleci/
.travis.yml
.gitlab-ci.yml
appveyor.yml
.drone.yml
cloudbuild.yaml
codeship-services.yml
codeship-steps.yml
.goreleaser.yml
.sops.yaml
.flux.yaml`;

interface Pattern {
  readonly keeps: boolean;
  matches(path: string): boolean;
}

export class FluxSources {
  private readonly repositories: readonly unknown[];
  private readonly generators: readonly unknown[];
  private readonly judge: (url: string) => IsOurs;
  private readonly patterns = new Map<string, readonly Pattern[]>();

  constructor(
    files: readonly string[],
    private readonly checkout: Checkout,
  ) {
    const valuesOf = (group: string, kind: string): unknown[] =>
      objectsIn(files, checkout, group, kind).map(({ value }) => value);
    this.repositories = valuesOf('source.toolkit.fluxcd.io', 'GitRepository');
    this.generators = valuesOf('source.extensions.fluxcd.io', 'ArtifactGenerator');
    const own = urlsOf(this.named({ kind: 'GitRepository', name: bootstrap }));
    this.judge = urlJudge(urlsOf(this.repositories), checkout, own);
  }

  /** It is `yes` only where Flux gets the files as they are here: from a branch, with no others. */
  isOurs(reference: unknown): IsOurs {
    const repositories = this.named(reference);
    const verdicts = urlsOf(repositories).map(this.judge);
    if (verdicts.length > 0 && verdicts.every((one) => one === 'no')) return 'no';
    const isAsHere = (one: unknown): boolean =>
      !valueAt(one, ['spec', 'include']) &&
      Object.keys(mapAt(one, ['spec', 'ref'])).every((key) => key === 'branch');
    const { kind, name } = mapAt(reference, []);
    const isKnown = verdicts.includes('yes') || (kind === 'GitRepository' && name === bootstrap);
    return isKnown && repositories.every(isAsHere) ? 'yes' : 'perhaps';
  }

  /** Undefined if the source is another repository. */
  pathOf(spec: Fields): string | undefined {
    const path = textAt(spec, ['path']) ?? '.';
    if (textAt(spec, ['sourceRef', 'kind']) !== 'ExternalArtifact')
      return this.isOurs(spec.sourceRef) === 'no' ? undefined : path;

    // An ArtifactGenerator copies folders of its sources to new places.
    const wanted = resolve('/', path);
    for (const generator of this.generators) {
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
        if (from === undefined || this.isOurs(source) === 'no') continue;
        // Without a glob the folder itself is copied, and a build of its new parent takes it in.
        const copied = glob ? to : join(to, basename(from));
        if (isWithin(copied, wanted)) return join(from, relative(copied, wanted));
        if (wanted === to && from.endsWith('/')) return from;
      }
    }
    return undefined;
  }

  /** Whether a file is left out of the source. Each cluster may have its own source of that name. */
  ignores(reference: unknown, path: string): boolean {
    const { top, graph } = this.checkout;
    const ofFiles = lineage(folderOf(path))
      .filter((folder) => isWithin(top, folder))
      .reverse()
      .flatMap((folder) =>
        this.patternsIn(graph.files.textOf(join(folder, '.sourceignore')), folder),
      );
    const texts = this.named(reference).map((one) => textAt(one, ['spec', 'ignore']) ?? '');
    return (texts.length > 0 ? texts : ['']).every((text) => {
      const own = [...ofFiles, ...this.patternsIn(text, top)];
      const patterns = own.length > 0 ? own : this.patternsIn(ignoredByDefault, top);
      return patterns.findLast((pattern) => pattern.matches(path))?.keeps === false;
    });
  }

  /** Each stands alone: unlike Git, Flux can take a file back from a folder that is left out. */
  private patternsIn(text: string, folder: string): readonly Pattern[] {
    return getOrMake(this.patterns, `${folder}\n${text}`, () =>
      (text.match(/^[^#\s].*/gm) ?? []).map((line) => {
        const one = ignore({ ignorecase: false, allowRelativePaths: true });
        one.add(line.replace(/^!/, ''));
        return {
          keeps: line.startsWith('!'),
          matches: (path: string) => one.ignores(relative(folder, path)),
        };
      }),
    );
  }

  private named(reference: unknown): unknown[] {
    const { kind, name } = mapAt(reference, []);
    if (kind !== 'GitRepository') return [];
    return this.repositories.filter((one) => textAt(one, ['metadata', 'name']) === name);
  }
}

function urlsOf(repositories: readonly unknown[]): string[] {
  return repositories.flatMap((one) => textAt(one, ['spec', 'url']) ?? []);
}
