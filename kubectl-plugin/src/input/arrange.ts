// Gives each file of the input its role. Only what lies near a kustomization loads `overlays.ts`.
import { dirname, resolve } from 'node:path';
import { quote } from '@yurt-toolkit/core/model';
import { displayPath, type ProjectSettings, Surroundings } from '@yurt-toolkit/workspace';
import { withProgress } from '../terminal/index.js';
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
  /** The paths of `-f`. */
  readonly named: readonly string[];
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
  const named = new Set(templates.length > 0 ? request.named.map((path) => resolve(path)) : []);
  const hints = templates
    .filter(({ file }) => named.has(resolve(file)))
    .map((source) => templateHint(source.file, chartOf(source) ?? '.'));

  const kustomized = new Set(
    (request.asRepository ? files : []).flatMap((source) =>
      source instanceof StandardInput
        ? []
        : (surroundings.kustomizationAbove(dirname(source.file)) ?? []),
    ),
  );
  let overlays: Overlays | undefined;
  if (kustomized.size + request.kustomizations.length > 0) {
    const { Overlays } = await import('./overlays.js');
    overlays = await withProgress('Running kustomize', Overlays.open(files, kustomized, request));
  }
  const plain = overlays?.plain ?? files;
  const environments = await divide(plain, overlays?.outcomes ?? [], request);
  return {
    sources: [...plain, ...environments.flatMap((one) => (one.outcome ? one.sources : []))],
    failures: [...(overlays?.failures() ?? []), ...(request.asRepository ? [] : hints)],
    notes: [...hints, ...(overlays?.notes() ?? [])],
    templates: templates.length,
    environments,
    overlays,
  };
}

function templateHint(file: string, chart: string): string {
  const folder = displayPath(chart);
  const argument = /^[\w./-]+$/.test(folder) ? folder.replace(/^(?![./])/, './') : quote(folder);
  return `${file} is a template of a Helm chart, so it is skipped. Pipe in what it renders: helm template ${argument} | kubectl yurt validate -f -`;
}
