import { quote } from '@yurt-toolkit/core/model';
import { basename, folderOf, join, resolve } from '../paths.js';
import type { Deployer } from './deployer.js';

/** Charts are not rendered here, so this only keeps their files from being taken for manifests. */
export const helm: Deployer = {
  claims(path, fileSystem) {
    const isChart = (folder: string): boolean => !!fileSystem.typeOf(join(folder, 'Chart.yaml'));
    const chartWith = (part: string): string | undefined =>
      [...path.matchAll(new RegExp(`/${part}(?=/)`, 'g'))]
        .map(({ index }) => path.slice(0, index + 1))
        .findLast(isChart);

    const chart = chartWith('templates');
    if (chart) {
      return { role: 'template', advice: (nameOf) => advice(nameOf(path), nameOf(resolve(chart))) };
    }
    // Values may have any shape, even that of a resource, and templates may render `files/`.
    const isValues =
      /values[^/]*$|\/Chart\.yaml$/.test(path) &&
      (isChart(folderOf(path)) || (basename(folderOf(path)) === 'ci' && !!chartWith('ci')));
    return isValues || chartWith('files') ? { role: 'data' } : undefined;
  },
};

function advice(file: string, chart: string): string {
  const argument = /^[\w./-]+$/.test(chart) ? chart.replace(/^(?![./])/, './') : quote(chart);
  return `${file} is a template of a Helm chart, so it is skipped. Pipe in what it renders: helm template ${argument} | kubectl yurt validate -f -`;
}
