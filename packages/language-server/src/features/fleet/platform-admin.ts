// A PlatformAdmin gives every pool the same, so its table has a column for each component.
import { diffPlatformAdmins, headline, noteOf, type PoolDiff } from '@yurt-toolkit/core/diff';
import {
  type ComponentSet,
  identify,
  type PlatformAdmin,
  poolsOfAdmin,
  type Scope,
} from '@yurt-toolkit/core/kinds';
import { componentOf } from '@yurt-toolkit/core/live';
import { groupBy, listAt, textAt } from '@yurt-toolkit/core/model';
import type { FleetRow, FleetTable } from '../../protocol/index.js';
import { inNaturalOrder } from './members.js';
import type { Subject } from './table.js';

type Admin = Omit<Subject, 'resource'> & { readonly resource: PlatformAdmin };

/** `old` is the scope of the last commit. */
export function tableOfAdmin(admin: Admin, old: Scope | undefined): FleetTable {
  const { resource, scope, place, locate } = admin;
  const { name = '', namespace } = resource.metadata;
  const before = old?.find('PlatformAdmin', name, namespace)?.resource ?? resource;
  // A component's set may have the pools of other PlatformAdmins too.
  const own = new Set([resource, before].flatMap(poolsOfAdmin));
  const diffs = [...diffPlatformAdmins(old ?? scope, scope).values()]
    .filter(({ owners }) => owners.some((one) => identify(one) === identify(resource)))
    .map((diff) => ({ ...diff, pools: diff.pools.filter(({ pool }) => own.has(pool)) }));
  // One that cannot be rendered stands for itself, and its note says why.
  const sets = diffs.filter((diff) => diff.resource.kind !== resource.kind);
  const titles = sets.map((set) => componentOf(set.resource as ComponentSet).name);
  const listed = listAt(resource, ['spec', 'components']).map((one) => textAt(one, ['name']));
  const lines = titles.map((title) => {
    const index = listed.indexOf(title);
    return locate(place, index === -1 ? ['spec', 'version'] : ['spec', 'components', index]);
  });

  const byPool = diffs.map(({ pools }) => new Map(pools.map((diff) => [diff.pool, diff])));
  const rowOf = (pool: string, pools: readonly string[] = []): FleetRow => {
    const all = byPool.flatMap((one) => one.get(pool) ?? []);
    const change = changeAmong(all);
    const cells = lines.map((line, index) => {
      const [text, was] = imagesOf(byPool[index]?.get(pool));
      return {
        text,
        was: was === text || change === 'create' ? undefined : { text: was },
        sources: [{ ...line, pools }],
      };
    });
    return { pools, change, note: all.map(noteOf).find(Boolean), cells };
  };
  const running = [...own].filter((pool) => byPool.some((one) => one.has(pool)));
  const groups = groupBy(running.sort(inNaturalOrder), (pool) => [JSON.stringify(rowOf(pool))]);
  return {
    kind: resource.kind,
    name,
    comparison: old && headline(diffs),
    columns: titles.map((container) => ({ title: 'image', container, path: container })),
    rows: [...groups.values()].map((pools) => rowOf(pools[0], pools)),
    notes: [],
  };
}

/** After the change, and before it. */
function imagesOf(diff: PoolDiff | undefined): (string | undefined)[] {
  return [diff?.after, diff?.before].map((workload) =>
    workload?.spec?.template?.spec?.containers?.map(({ image }) => image).join(', '),
  );
}

/** A pool that gains or loses only some components stays. */
function changeAmong(diffs: readonly PoolDiff[]): FleetRow['change'] {
  const changes = new Set(diffs.map(({ change }) => change));
  const [only] = changes;
  if (changes.size > 1) return changes.has('restart') ? 'restart' : 'update';
  return only === 'none' ? undefined : only;
}
