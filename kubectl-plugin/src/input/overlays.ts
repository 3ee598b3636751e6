import { isAbsolute } from 'node:path';
import {
  analyseFile,
  Definitions,
  type DocumentAnalysis,
  type FileReport,
} from '@yurt-toolkit/core/engine';
import { createScope } from '@yurt-toolkit/core/kinds';
import { type Diagnostic, quoteSome } from '@yurt-toolkit/core/model';
import { displayPath, type Member, portablePath } from '@yurt-toolkit/workspace';
import {
  briefly,
  buildOverlays,
  diagnoseOutcome,
  mergeFindings,
  type Outcome,
  type Overlay,
  Repository,
  topAbove,
} from '@yurt-toolkit/workspace/repository';
import type { Request } from './arrange.js';
import { bystandersIn } from './bystanders.js';
import { scopeOf } from './environments.js';
import { describeFailure, overlayAt } from './kustomizations.js';
import type { Input } from './open.js';
import { type InputSource, StandardInput } from './source.js';

/** The kustomizations of a run: those of `-k`, and those that use the files that were named. */
export class Overlays {
  private constructor(
    private readonly repository: Repository,
    private readonly request: Request,
    private readonly asked: ReadonlySet<Overlay>,
    /** The paths of the named files that overlays use. */
    private readonly used: readonly string[],
    /** The named files that stand alone. */
    readonly plain: readonly InputSource[],
    readonly outcomes: readonly Outcome[],
    readonly bystanders: readonly Member[],
  ) {}

  /** `near` holds the folders of the kustomizations that are nearest to the files. */
  static async open(
    files: readonly InputSource[],
    near: ReadonlySet<string>,
    request: Request,
  ): Promise<Overlays> {
    const tops = [...new Set([...near].map(topAbove))];
    const nameOf = namerFor([...request.kustomizations, ...files.map(({ file }) => file)]);
    const repository = new Repository({ tops, settings: request.settings, nameOf });
    const asked = new Set(request.kustomizations.map((folder) => overlayAt(folder, repository)));
    const roleOf = (source: InputSource): string =>
      source instanceof StandardInput ? 'manifest' : repository.roleOf(source.file);
    const plain = files.filter((source) => roleOf(source) === 'manifest');
    const used = files
      .filter((source) => !['manifest', 'data'].includes(roleOf(source)))
      .map(({ file }) => repository.pathOf(file));
    const overlays = new Set([...asked, ...used.flatMap((path) => repository.overlaysOf(path))]);
    const outcomes = await buildOverlays([...overlays], { asked });

    const isOfSingleFiles = asked.size === 0 && files.every(request.isNamed);
    const needsPools = !request.hasOwnPools && outcomes.some(({ build }) => build);
    const taken = [
      ...plain.map(({ file }) => file),
      ...outcomes.map((one) => one.overlay.node.file),
    ];
    const bystanders =
      isOfSingleFiles && needsPools ? await bystandersIn(repository, taken, request.settings) : [];
    return new Overlays(repository, request, asked, used, plain, outcomes, bystanders);
  }

  /** Why a kustomization of `-k` gave nothing. `validate` leaves it to a finding, if one says it. */
  failures(): string[] {
    return this.outcomes
      .filter(({ overlay, build }) => this.asked.has(overlay) && !build)
      .filter((outcome) => !this.request.asRepository || !isExplained(outcome))
      .map(describeFailure);
  }

  notes(): string[] {
    const byCause = new Map<string, string[]>();
    for (const { overlay, obstacle, failure } of this.outcomes) {
      // Otherwise the failure is a finding in the report.
      const isUnseen = failure !== undefined && !this.used.includes(overlay.node.file);
      const cause = isUnseen ? `kustomize fails (${briefly(failure)})` : obstacle;
      if (cause === undefined || this.asked.has(overlay)) continue;
      byCause.set(cause, [...(byCause.get(cause) ?? []), overlay.name]);
    }
    return [...byCause].map(
      ([cause, names]) =>
        `Did not build ${quoteSome(names)}, since ${cause}. Files that need a build were checked only for field names, types and indentation.`,
    );
  }

  /** One for each file that the user asked about, with the findings of all builds in it. */
  *reports(input: Input, omitInfo = false): Generator<FileReport> {
    const { files } = this.repository;
    const findings = this.findings(input, omitInfo);
    const built = this.outcomes.filter(({ overlay }) => this.asked.has(overlay));
    const inBuilds = new Set(built.flatMap(({ overlay }) => checkedFilesOf(overlay)));
    const { settings, asRepository } = this.request;
    for (const path of new Set([...this.used, ...inBuilds])) {
      const [file, text] = [files.nameOf(path), files.textOf(path)];
      const source = { file, settings: settings.forFile(path), read: () => text };
      const builds = built.flatMap(
        ({ overlay, build }) => (overlay.node.file === path && build) || [],
      );
      const isCounted = !inBuilds.has(path) && this.repository.roleOf(path) !== 'patch';
      const parts = isCounted ? [analyseFile(file, text, source.settings)] : builds;
      const documents = parts.flatMap((part) => part.documents);
      const isIgnored = asRepository && settings.ignoresFile(path);
      yield {
        source,
        text,
        documents,
        diagnostics: isIgnored ? [] : (findings.get(file) ?? []),
        repaired: [],
        failures: [files.failureOf(path) ?? [], ...parts.map((part) => part.failures)].flat(),
        ...countsOf(documents),
      };
    }
  }

  private findings(input: Input, omitInfo: boolean): Map<string, Diagnostic[]> {
    const definitions = this.request.forOneCluster ? new Definitions() : undefined;
    return mergeFindings(
      input.environments.flatMap((environment) => {
        const { outcome, previous = input.live?.previous } = environment;
        if (outcome === undefined) return [];
        const scope = scopeOf(input, environment);
        const found = diagnoseOutcome(outcome, { scope, previous, definitions, omitInfo });
        // Under -k, a failed build is unreadable input, and `failures` has said so.
        const isShown = (one: Diagnostic): boolean =>
          !(omitInfo && one.severity === 'info') &&
          !(isBuildFailure(one) && this.asked.has(outcome.overlay));
        return [[outcome, found.filter(isShown)] as const];
      }),
    );
  }
}

/** A base outside the working folder has an absolute name only if the user's own paths have. */
function namerFor(given: readonly string[]): (path: string) => string {
  const isFarAway = given.some((path) => isAbsolute(displayPath(path)));
  return isFarAway ? displayPath : (path) => portablePath('.', path) || '.';
}

/** Whether the cause of a failed build is a finding of its own, such as a syntax error. */
function isExplained(outcome: Outcome): boolean {
  if (outcome.failure === undefined) return false;
  const found = diagnoseOutcome(outcome, { scope: createScope([]) });
  return found.some(({ severity }) => severity === 'error') && !found.some(isBuildFailure);
}

function isBuildFailure({ rule }: Diagnostic): boolean {
  return rule === 'build-fails';
}

function checkedFilesOf({ node }: Overlay): string[] {
  return [...node.uses].flatMap(([path, use]) => (use === 'data' ? [] : path));
}

function countsOf(documents: readonly DocumentAnalysis[]): { resources: number; skipped: number } {
  const objects = documents.flatMap((analysis) => analysis.objects);
  const resources = objects.filter(({ ours }) => ours).length;
  return { resources, skipped: objects.length - resources };
}
