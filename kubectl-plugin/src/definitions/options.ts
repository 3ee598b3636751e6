import {
  kubernetesVersions,
  newestKubernetes,
  oldestKubernetes,
  runtimes,
} from '@yurt-toolkit/schemas';
import { Argument, Option } from 'commander';
import { completedBy, oneOf } from '../cli/completer.js';

export interface InputOptions {
  readonly filename?: readonly string[];
  readonly kustomize?: readonly string[];
  readonly recursive?: boolean;
  readonly edgexCatalogue?: string;
  readonly nodepools?: readonly string[];
  readonly policy?: readonly string[];
}

/** As typed. `targetFlags` turns them into versions. */
export interface TargetOptions {
  readonly openyurtVersion?: string;
  readonly kubernetesVersion?: string;
}

/** For a command that judges manifests. */
export type ManifestOptions = InputOptions & TargetOptions;

export function repeatable(option: Option): Option {
  return option.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), value]);
}

/** Takes several values, with commas between them or with the flag repeated. */
export function listOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    ...text.split(',').flatMap((value) => value.trim() || []),
  ]);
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

export function nodePoolsOption(): Option {
  const description = 'NodePools to use without checking them; repeatable';
  return repeatable(pathOption('--nodepools <path>', description));
}

export function inputOptions(): Option[] {
  return [...fileOptions(), nodePoolsOption(), catalogueOption()];
}

export function selectorOption(description: string): Option {
  return new Option('-l, --selector <labels>', `${description}, as in size=large`);
}

export function policyOption(): Option {
  const description = 'ValidatingAdmissionPolicies to judge workloads by; repeatable';
  return repeatable(pathOption('--policy <path>', description));
}

const offlineDefaults = { openyurt: 'auto', kubernetes: 'the newest' };

/** `defaults` is how help describes each flag's default. */
export function targetOptions(defaults: typeof offlineDefaults = offlineDefaults): Option[] {
  const choices = ['auto', ...runtimes];
  const openyurt = new Option(
    '--openyurt-version <release>',
    `whose judgement applies: ${choices.join(', ')} (default: ${defaults.openyurt})`,
  );
  const kubernetes = new Option(
    '--kubernetes-version <version>',
    `which fields exist: 1.${oldestKubernetes} to 1.${newestKubernetes}, or newer (default: ${defaults.kubernetes})`,
  );
  return [
    completedBy(openyurt, oneOf(choices)),
    completedBy(kubernetes, oneOf(kubernetesVersions)),
  ];
}

/** For the release that something is to move to. `parseRuntime` reads its value. */
export function runtimeOption(flag: string, description: string): Option {
  const option = new Option(`${flag} <release>`, `${description}: ${runtimes.join(', ')}`);
  return completedBy(option, oneOf(runtimes));
}

/** The first format is the default. */
export function outputOption(formats: readonly string[]): Option {
  return new Option('-o, --output <format>', 'output format').choices(formats).default(formats[0]);
}

export const objectFormats = ['yaml', 'json'] as const;
export type ObjectFormat = (typeof objectFormats)[number];
