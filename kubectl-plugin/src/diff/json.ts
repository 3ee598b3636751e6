import { titleOf } from '@yurt-toolkit/core/model';
import { JsonList, toJsonLine } from '../reporters/json-list.js';
import { toEntry } from '../reporters/json.js';
import { type Comparison, leadOf, notesOf } from './comparison.js';

export function jsonOf(comparison: Comparison): string {
  const pools = comparison.resources.flatMap(({ resource, pools, environment, staging }) => {
    const name = titleOf(resource).replace(' ', '/');
    const stages = staging?.outline?.stages ?? [];
    const stageOf = new Map(
      stages.flatMap((stage) => stage.pools.map((pool) => [pool, stage.name])),
    );
    return pools.map(({ pool, change, claims }) => ({
      resource: name,
      pool,
      change,
      claims,
      stage: stageOf.get(pool),
      environment,
    }));
  });
  const list = (items: readonly unknown[]): string => `[${new JsonList().add(items)}\n  ]`;
  const notes = notesOf(comparison);
  const notesLine = notes.length > 0 ? `\n  "notes": ${list(notes)},` : '';
  return `{
  "summary": ${toJsonLine(leadOf(comparison))},${notesLine}
  "pools": ${list(pools)},
  "illegalUpdates": ${list(comparison.illegalUpdates.map(toEntry))}
}
`;
}
