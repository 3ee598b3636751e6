// Gives each file of the input its role. Only what lies near a kustomization loads `overlays.ts`.
import { readIfPossible } from '@yurt-toolkit/core/engine';
import { count, quote } from '@yurt-toolkit/core/model';
import { displayPath, type ProjectSettings, Surroundings } from '@yurt-toolkit/workspace';
import { printNote, withProgress } from '../terminal/index.js';
import { divide, type InputEnvironment } from './environments.js';
import type { Overlays } from './overlays.js';
import { type InputSource, StandardInput } from './source.js';

export interface ArrangeOptions {
  /**
   * Judges a file that a kustomization uses through its overlays, and keeps folders apart. Without
   * it, files are taken together and as they are, as kubectl's `-f` takes them.
   */
  readonly asRepository?: boolean;
  /** All input goes to the same cluster, so all its pools serve all of it. */
  readonly forOneCluster?: boolean;
}

export interface Request extends ArrangeOptions {
  readonly settings: ProjectSettings;
  /** The folders of `-k`. */
  readonly kustomizations: readonly string[];
  /** Whether a source was asked for by name, and not found in a folder. */
  readonly isNamed: (source: InputSource) => boolean;
  /** Whether `--nodepools` is given. */
  readonly hasOwnPools: boolean;
}

export interface Arrangement {
  readonly sources: readonly InputSource[];
  readonly failures: readonly string[];
  readonly environments: readonly InputEnvironment[];
  readonly overlays?: Overlays | undefined;
  /** How many templates of Helm charts were skipped. */
  readonly templates: number;
  /** What a report should say of the input that it could not check in full. */
  readonly notes: readonly string[];
}

const inHiddenFolder = /(^|\/)\.[^./][^/]*\//;

export async function arrange(
  found: readonly InputSource[],
  request: Request,
): Promise<Arrangement> {
  const surroundings = new Surroundings();
  const chartOf = ({ file }: InputSource): string | undefined => surroundings.chartOfTemplate(file);
  const templates = found.filter(chartOf);
  const files = found.filter(
    (source) => !chartOf(source) && !surroundings.isChartData(source.file),
  );
  const { isNamed } = request;
  const hints = templates
    .filter(isNamed)
    .map((source) => templateHint(source.file, chartOf(source) ?? '.'));

  if (!request.asRepository && templates.length > hints.length) {
    printNote(`Left out ${count(templates.length, 'chart template')}. Pipe in "helm template".`);
  }

  const near = new Set(
    request.asRepository ? files.flatMap((source) => kustomizedAt(source, surroundings) ?? []) : [],
  );
  let overlays: Overlays | undefined;
  if (near.size + request.kustomizations.length > 0) {
    const { Overlays } = await import('./overlays.js');
    overlays = await withProgress('Running kustomize', Overlays.open(files, near, request));
  }
  // A repository also holds the settings of other tools, which need not even be YAML.
  const isMixed = near.size + templates.length > 0;
  const isOtherTools = (source: InputSource): boolean =>
    request.asRepository === true &&
    (isMixed || inHiddenFolder.test(source.file)) &&
    !isNamed(source) &&
    !mayBeManifest(source);
  const plain = (overlays?.plain ?? files).filter((source) => !isOtherTools(source));
  const environments = await divide(plain, overlays ?? {}, request);
  return {
    sources: [...plain, ...environments.flatMap((one) => (one.outcome ? one.sources : []))],
    failures: [...(overlays?.failures() ?? []), ...(request.asRepository ? [] : hints)],
    notes: [...hints, ...(overlays?.notes() ?? [])],
    templates: templates.length,
    environments,
    overlays,
  };
}

function kustomizedAt(source: InputSource, surroundings: Surroundings): string | undefined {
  if (source instanceof StandardInput) return undefined;
  return surroundings.overlaysNear(source.file, () => readIfPossible(source));
}

/** One that cannot be read may be, and is reported in its turn. */
function mayBeManifest(source: InputSource): boolean {
  const text = readIfPossible(source);
  return text === '' || /apiVersion|openyurt\.io|^metadata:/im.test(text);
}

function templateHint(file: string, chart: string): string {
  const folder = displayPath(chart);
  const argument = /^[\w./-]+$/.test(folder) ? folder.replace(/^(?![./])/, './') : quote(folder);
  return `${file} is a template of a Helm chart, so it is skipped. Pipe in what it renders: helm template ${argument} | kubectl yurt validate -f -`;
}
