import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
}

export const licenceSeparator = `\n\n${'-'.repeat(80)}\n\n`;

const packageFolder = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const licenceFile = /^(licen[cs]e|copying|notice)/i;

/** The licence texts of the packages whose code went into a bundle, and of `unseen` ones. */
export function bundledLicences(
  metafiles: readonly Metafile[],
  unseen: readonly string[] = [],
): string {
  const outputs = metafiles.flatMap((metafile) => Object.values(metafile.outputs));
  const inputs = outputs.flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((file) => packageFolder.exec(file)?.[0] ?? []));
  // Hover and `explain` show the descriptions of Kubernetes' fields from this package's typings.
  folders.add('node_modules/@kubernetes/client-node');
  for (const name of unseen) folders.add(`node_modules/${name}`);
  const sections = [...folders].map(describePackage).sort();
  const heading = 'This bundle includes the following packages, each under its own licence.';
  return `${[heading, ...sections].join(licenceSeparator)}\n`;
}

function describePackage(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8').trim();
  const { name, version, license } = JSON.parse(read('package.json')) as Manifest;
  const texts = readdirSync(folder)
    .filter((file) => licenceFile.test(file))
    .map(read);
  return [`${name} ${version}${license ? ` (${license})` : ''}`, ...texts].join('\n\n');
}
