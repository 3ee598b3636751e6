import { newestKubernetes, oldestKubernetes, releases } from '@yurt-toolkit/schemas';
import { Argument, Option } from 'commander';
import { completedBy } from '../frame/completer.js';

export interface InputOptions {
  readonly filename?: readonly string[];
  readonly kustomize?: readonly string[];
  readonly recursive?: boolean;
  readonly edgexCatalogue?: string;
  readonly nodepools?: readonly string[];
}

/** As typed. `targetFlags` in `input/` turns them into versions. */
export interface TargetOptions {
  readonly openyurtVersion?: string;
  readonly kubernetesVersion?: string;
}

export function repeatable(option: Option): Option {
  return option.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), value]);
}

export function pathOption(flags: string, description: string): Option {
  return completedBy(new Option(flags, description), 'files');
}

export function catalogueOption(): Option {
  return pathOption(
    '--edgex-catalogue <folder>',
    "OpenYurt's EdgeX catalogue, for PlatformAdmins other than plain napa",
  );
}

export function pathsArgument(): Argument {
  return completedBy(new Argument('[paths...]', 'files or folders, as with -f'), 'files');
}

export function fileOptions(): Option[] {
  return [
    repeatable(pathOption('-f, --filename <path>', 'a file, a folder, or - for stdin; repeatable')),
    repeatable(pathOption('-k, --kustomize <folder>', 'a kustomization to build; repeatable')),
    new Option('-R, --recursive', 'read subfolders too'),
  ];
}

export function inputOptions(): Option[] {
  return [
    ...fileOptions(),
    repeatable(pathOption('--nodepools <path>', 'take NodePools from here, without checking them')),
    catalogueOption(),
  ];
}

export function targetOptions(): Option[] {
  const runtimes = ['auto', ...releases, 'embedded'];
  const minors = Array.from(
    { length: newestKubernetes - oldestKubernetes + 1 },
    (_, index) => `1.${oldestKubernetes + index}`,
  );
  const openyurt = new Option(
    '--openyurt-version <release>',
    `whose judgement applies: ${runtimes.join(', ')} (default: auto)`,
  );
  const kubernetes = new Option(
    '--kubernetes-version <version>',
    `which fields exist: 1.${oldestKubernetes} to 1.${newestKubernetes} (default: the newest)`,
  );
  return [
    completedBy(openyurt, () => runtimes.map((value) => ({ value }))),
    completedBy(kubernetes, () => minors.map((value) => ({ value }))),
  ];
}

/** The first format is the default. */
export function outputOption(formats: readonly string[]): Option {
  return new Option('-o, --output <format>', 'output format').choices(formats).default(formats[0]);
}

export const objectFormats = ['yaml', 'json'] as const;
export type ObjectFormat = (typeof objectFormats)[number];
