// The cheap tests that spare plain manifests all the work of `repository/`.
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const kustomizationNames: readonly string[] = [
  'kustomization.yaml',
  'kustomization.yml',
  'Kustomization',
];

export function isKustomization(path: string): boolean {
  return kustomizationNames.includes(basename(path));
}

export function kustomizationIn(folder: string): string | undefined {
  return kustomizationNames.map((name) => join(folder, name)).find((path) => existsSync(path));
}

export function isTopOfRepository(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

/** Only files in Flux's usual places are opened, since reading a whole repository is slow. */
export function mayHoldFluxObjects(path: string): boolean {
  return /(cluster|flux|tenant|sync|kustomization.|\bks\b).*\.ya?ml$/i.test(path);
}

export function mentionsFluxObjects(text: string): boolean {
  return text.includes('kustomize.toolkit.fluxcd.io');
}

/** Under Flux, a kustomization may use a patch from outside its own folder. */
const sharedPatch = /(^|\/)(patches\/|(shared|common)\/[^/]*$)|patch[^/]*$/;

/** Looks at each folder once, so make a new one to see changes. */
export class Surroundings {
  private readonly kustomizations = new Map<string, string | undefined>();
  private readonly charts = new Map<string, string | undefined>();

  /** The nearest folder at or above `folder`, in its repository, that holds a kustomization. */
  kustomizationAbove(folder: string): string | undefined {
    if (this.kustomizations.has(folder)) return this.kustomizations.get(folder);
    const here = resolve(folder);
    let found = kustomizationIn(here) === undefined ? undefined : here;
    if (found === undefined && dirname(here) !== here && !isTopOfRepository(here)) {
      found = this.kustomizationAbove(dirname(here));
    }
    this.kustomizations.set(folder, found);
    return found;
  }

  /**
   * The folder around which to look for the overlays that use a file, if any may. `name` is its
   * path from the working folder, with forward slashes.
   */
  overlaysNear(file: string, read: () => string, name: string = file): string | undefined {
    const folder = dirname(file);
    const above = this.kustomizationAbove(folder);
    if (above !== undefined) return above;
    const isNear =
      sharedPatch.test(name) || (mayHoldFluxObjects(name) && mentionsFluxObjects(read()));
    return isNear ? resolve(folder) : undefined;
  }

  /** The folder of the Helm chart that has the file among its templates. */
  chartOfTemplate(path: string): string | undefined {
    const folder = dirname(path);
    if (!this.charts.has(folder))
      this.charts.set(folder, chartAround(resolve(folder), 'templates'));
    return this.charts.get(folder);
  }

  /** Values may have any shape, even that of a resource, and templates may render `files/`. */
  isChartData(path: string): boolean {
    const folder = dirname(path);
    if (folder.includes('files') && chartAround(resolve(folder), 'files')) return true;
    if (!/values|^Chart\.yaml$/.test(basename(path))) return false;
    return isChart(folder) || (basename(folder) === 'ci' && isChart(dirname(folder)));
  }
}

function chartAround(folder: string, part: 'templates' | 'files'): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return basename(folder) === part && isChart(parent) ? parent : chartAround(parent, part);
}

function isChart(folder: string): boolean {
  return existsSync(join(folder, 'Chart.yaml'));
}
