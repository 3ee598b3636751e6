import { resolve } from 'node:path';
import type { ValidateSourcesOptions } from '@yurt-toolkit/core/engine';
import type { EdgexCatalogue, EdgexSources, ScopeEntry } from '@yurt-toolkit/core/kinds';
import { type Settings, UserError } from '@yurt-toolkit/core/model';
import { parseKubernetesVersion, parseOpenYurtVersion } from '@yurt-toolkit/core/schema';
import {
  ProjectSettings,
  readEdgexCatalogue,
  type readSettingsFile,
} from '@yurt-toolkit/workspace';
import type { InputOptions, TargetOptions } from '../definitions/options.js';
import { arrange, type Arrangement, type ArrangeOptions } from './arrange.js';
import { type Collection, collectSources } from './collect.js';
import { readNodePools } from './nodepools.js';
import { type InputSource, StandardInput } from './source.js';

export interface Input extends Collection, Arrangement {
  /** The files that stand alone, then what kustomize has built. */
  readonly sources: readonly InputSource[];
  /** The input as it is once files have been rewritten. */
  refresh(): Promise<Input>;
  /** From `--nodepools`. */
  readonly pools: readonly ScopeEntry[];
  /** What a cluster holds, for input that is judged against one. */
  readonly live?: Pick<ValidateSourcesOptions, 'supplied' | 'complete' | 'previous' | 'edgex'>;
  /** From `--edgex-catalogue`. */
  readonly catalogue?: EdgexCatalogue | undefined;
}

export interface OpenOptions extends ArrangeOptions {
  /** Versions that win over `.yurt.yaml`, though not over the flags: a cluster's, say. */
  readonly detected?: Partial<Settings>;
  /** Leaves out an ignored file even when it is named, as a hook that passes every file needs. */
  readonly ignoreNamed?: boolean;
  readonly readSettings?: typeof readSettingsFile | undefined;
}

/** Finds the input of a command. Files are read later, one at a time. */
export async function openInput(
  paths: readonly string[],
  options: InputOptions & TargetOptions,
  { detected, ignoreNamed = false, readSettings, ...how }: OpenOptions = {},
): Promise<Input> {
  const settings = new ProjectSettings({ ...detected, ...targetFlags(options) }, readSettings);
  const all = [...(options.filename ?? []), ...paths];
  const kustomizations = options.kustomize ?? [];
  if (all.length + kustomizations.length === 0) {
    throw new UserError(
      'No input. Name a file or a folder, a kustomization with -k, or pass "-f -" to read stdin.',
    );
  }
  const search = { settings, recursive: options.recursive };
  const collection = await collectSources(all, { ...search, keepNamed: !ignoreNamed });
  const pools = await readNodePools(options.nodepools ?? [], { ...search, keepNamed: true });
  const folder = options.edgexCatalogue;
  const catalogue = folder === undefined ? undefined : readEdgexCatalogue(folder);
  const named = new Set(all.map((path) => resolve(path)));
  const isNamed = (source: InputSource): boolean =>
    source instanceof StandardInput || named.has(resolve(source.file));
  const request = { ...how, settings, kustomizations, isNamed, hasOwnPools: pools.length > 0 };
  const refresh = async (): Promise<Input> => {
    const arranged = await arrange(collection.sources, request);
    const failures = [...collection.failures, ...arranged.failures];
    return { ...arranged, failures, pools, catalogue, refresh };
  };
  return refresh();
}

/** The resources that count without being checked. Of two for one object, the later wins. */
export function suppliedEntries({ live, pools }: Pick<Input, 'live' | 'pools'>): ScopeEntry[] {
  return [...(live?.supplied ?? []), ...pools];
}

/** What PlatformAdmins are rendered from. The given frameworks replace the cluster's. */
export function edgexSupplies(
  { live, catalogue }: Pick<Input, 'live' | 'catalogue'>,
  frameworks: readonly unknown[] = [],
): EdgexSources {
  return { catalogue, frameworks: [...(live?.edgex?.frameworks ?? []), ...frameworks] };
}

/** The versions that flags set. A flag that was not given has no key. */
export function targetFlags(options: TargetOptions): Partial<Settings> {
  const { openyurtVersion, kubernetesVersion } = options;
  return {
    ...(openyurtVersion !== undefined && { openyurt: parseOpenYurtVersion(openyurtVersion) }),
    ...(kubernetesVersion !== undefined && {
      kubernetes: parseKubernetesVersion(kubernetesVersion),
    }),
  };
}
