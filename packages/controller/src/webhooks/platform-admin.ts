import { builtIn } from '@yurt-toolkit/cluster';
import {
  createScope,
  frameworkName,
  poolsOfAdmin,
  type Scope,
  type ScopeEntry,
} from '@yurt-toolkit/core/kinds';
import type { LiveObject } from '@yurt-toolkit/core/live';
import { quoteSome } from '@yurt-toolkit/core/model';
import type { KindDefinition, Target } from '@yurt-toolkit/schemas';
import { readResource } from '../controllers/shared/index.js';
import type { Environment } from '../runtime/controller.js';
import type { Admission, Verdict } from './admission.js';
import { judgeWrite, withinDeadline } from './validation.js';

export async function judgeAdmin(admission: Admission, context: Environment): Promise<Verdict> {
  const [scope, absent] = await Promise.all([
    scopeForAdmin(admission, context),
    absentPools(admission, context),
  ]);
  const verdict = judgeWrite(admission, { target: context.target, scope });
  if (absent.length === 0) return verdict;
  // No denial: the NodePool may be applied a moment later, and a dry run never sees it.
  const warning = `EdgeX cannot run in ${quoteSome(absent)} until there is a NodePool of that name. Create it, or correct the name.`;
  return { ...verdict, warnings: [...(verdict.warnings ?? []), warning] };
}

async function absentPools(
  { object, definition }: Admission,
  { client, crds, target }: Environment,
): Promise<string[]> {
  const kind = crds.stateOf('NodePool')?.stored?.definition;
  if (kind === undefined) return [];
  const items = await client.list(kind, { ...withinDeadline, metadataOnly: true });
  const present = new Set(items.map(({ metadata }) => metadata.name));
  return poolsOf(object, definition, target).filter((pool) => !present.has(pool));
}

/**
 * What a PlatformAdmin is judged among: the catalogue, its framework, and the others that have a
 * pool which it is about to take. Pools that it already has are not disputed again.
 */
async function scopeForAdmin(
  { object, old, definition }: Admission,
  { client, crds, target, edgexCatalogue: catalogue }: Environment,
): Promise<Scope> {
  const { namespace, name } = object.metadata;
  const kind = crds.stateOf('PlatformAdmin')?.stored?.definition;
  const [framework, all] = await Promise.all([
    client.get(builtIn.configMaps, { namespace, name: frameworkName }, withinDeadline),
    kind && client.list(kind, withinDeadline),
  ]);
  const held = new Set(old && poolsOf(old, definition, target));
  const taken = poolsOf(object, definition, target).filter((pool) => !held.has(pool));
  const rivals = (all ?? []).flatMap((other): ScopeEntry[] => {
    const { metadata } = other;
    const isSelf = metadata.name === name && metadata.namespace === namespace;
    if (kind === undefined || isSelf || metadata.deletionTimestamp) return [];
    const { resource } = readResource<'PlatformAdmin'>(other, kind, target);
    const isRival = resource && poolsOfAdmin(resource).some((pool) => taken.includes(pool));
    return isRival ? [{ resource, target }] : [];
  });
  return createScope(rivals, { edgex: { catalogue, frameworks: framework ? [framework] : [] } });
}

function poolsOf(admin: LiveObject, definition: KindDefinition, target: Target): readonly string[] {
  const { resource } = readResource<'PlatformAdmin'>(admin, definition, target);
  return resource ? poolsOfAdmin(resource) : [];
}
