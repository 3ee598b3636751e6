import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { scopeAmong, type ValidateSourcesOptions } from '@yurt-toolkit/core/engine';
import type { Scope, ScopeEntry, ScopeOptions } from '@yurt-toolkit/core/kinds';
import { UserError } from '@yurt-toolkit/core/model';
import {
  displayPath,
  environmentsAmong,
  isPool,
  type Member,
  type ProjectSettings,
} from '@yurt-toolkit/workspace';
import type { Outcome } from '@yurt-toolkit/workspace/repository';
import type { Request } from './arrange.js';
import { InputMember } from './member.js';
import { readNodePools } from './nodepools.js';
import { edgexSupplies, type Input } from './open.js';
import type { Overlays } from './overlays.js';
import type { InputSource } from './source.js';

/** The files, or the one build, whose resources meet each other. */
export interface InputEnvironment extends Pick<ScopeOptions, 'beyond'> {
  /** Absolute: an overlay's folder, or that of the first file. */
  readonly folder: string;
  /** For an overlay, what kustomize printed, if it could be built. */
  readonly sources: readonly InputSource[];
  readonly outcome?: Outcome | undefined;
  /** The pools from elsewhere that serve it. */
  readonly supplied: readonly ScopeEntry[];
  /** Its resources' old versions, where they are not a cluster's. */
  readonly previous?: ValidateSourcesOptions['previous'];
}

export function surroundingsOf(
  input: Input,
  environment: InputEnvironment,
): ValidateSourcesOptions {
  const supplied = [...(input.live?.supplied ?? []), ...environment.supplied, ...input.pools];
  const { beyond, previous = input.live?.previous } = environment;
  return { ...input.live, supplied, beyond, previous, edgex: edgexSupplies(input) };
}

export function scopeOf(input: Input, environment: InputEnvironment): Scope {
  return scopeAmong(environment.sources, surroundingsOf(input, environment));
}

export async function divide(
  files: readonly InputSource[],
  { outcomes = [], bystanders }: Partial<Pick<Overlays, 'outcomes' | 'bystanders'>>,
  { settings, asRepository, forOneCluster, kustomizations, isNamed }: Request,
): Promise<InputEnvironment[]> {
  // A single -k beside -f is what the files are meant to join.
  const joinsFiles = kustomizations.length === 1 && outcomes.length === 1;
  const members = [
    ...files.map((source) => {
      const standing = { servesAll: forOneCluster, isNamed: isNamed(source) };
      return new InputMember(resolve(source.file), source, standing);
    }),
    ...outcomes.map((outcome) => {
      const { overlay, build } = outcome;
      const source = build && { ...build.output, write: () => refuseToWrite(overlay.name) };
      const standing = { servesAll: joinsFiles || forOneCluster, outcome };
      return new InputMember<InputSource>(overlay.node.file, source, standing);
    }),
  ];
  const grouping = asRepository ? 'folders' : 'names';
  const options = {
    grouping: forOneCluster ? 'none' : grouping,
    declaredPools: await declaredPools(members, settings),
    bystanders,
  } as const;
  return environmentsAmong(members, settings, options).map(
    ({ members: own, supplied, beyond }) => ({
      folder: dirname(own[0]?.path ?? ''),
      sources: own.flatMap(({ source }) => source ?? []),
      outcome: own[0]?.outcome,
      supplied,
      beyond,
    }),
  );
}

function refuseToWrite(name: string): never {
  throw new UserError(
    `Cannot rewrite what kustomize built from ${name}. Name its bases and patches with -f instead.`,
  );
}

/** The pools that a `.yurt.yaml` names, unless the input has them already, to be checked. */
async function declaredPools(
  members: readonly Member[],
  settings: ProjectSettings,
): Promise<Member[]> {
  const declared = new Set(members.flatMap(({ path }) => settings.environmentOf(path) ?? []));
  const found = new Map<string, Member>();
  for (const { nodepools, origin } of declared) {
    const asker = `"nodepools" in ${displayPath(origin.file)}`;
    for (const path of nodepools.filter((one) => !found.has(one))) {
      if (!existsSync(path)) {
        throw new UserError(
          `${asker} names ${displayPath(path)}, which does not exist. Correct the path.`,
        );
      }
      if (members.some((member) => member.path === path)) continue;
      const pools = await readNodePools(
        [path],
        { settings, recursive: true, keepNamed: true },
        asker,
      );
      found.set(path, { path, root: undefined, pools: pools.filter(isPool), usesPools: false });
    }
  }
  return [...found.values()];
}
