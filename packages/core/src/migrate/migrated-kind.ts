import {
  definitionsOf,
  type Kind,
  type KindDefinition,
  releaseOf,
  type Runtime,
} from '@yurt-toolkit/schemas';

const supersededKinds: readonly Kind[] = ['UnitedDeployment', 'YurtAppDaemon', 'YurtAppOverrider'];

/** The kind and version that a runtime wants in place of one; undefined if it has nothing like it. */
export function migratedKindOf(
  definition: KindDefinition,
  runtime: Runtime,
): KindDefinition | undefined {
  const own = versionRun(definition.kind, runtime);
  if (!supersededKinds.includes(definition.kind)) return own;
  // Only a v1beta1 set does all that a daemon and an overrider do.
  const set = versionRun('YurtAppSet', runtime);
  if (set?.version === 'v1beta1') return set;
  return own ?? (definition.kind === 'UnitedDeployment' ? set : undefined);
}

function versionRun(kind: Kind, runtime: Runtime): KindDefinition | undefined {
  return definitionsOf(kind).findLast(
    ({ native }) => runtime === 'embedded' || native.includes(releaseOf(runtime)),
  );
}
