import { JsonList, toJsonLine } from '../reporters/json-list.js';
import { toEntry } from '../reporters/json.js';
import type { Comparison } from './comparison.js';
import { leadOf, titleOf } from './wording.js';

export function jsonOf(comparison: Comparison): string {
  const pools = comparison.resources.flatMap(({ resource, pools, environment }) => {
    const name = titleOf(resource).replace(' ', '/');
    return pools.map(({ pool, change }) => ({ resource: name, pool, change, environment }));
  });
  const list = (items: readonly unknown[]): string => `[${new JsonList().add(items)}\n  ]`;
  return `{
  "summary": ${toJsonLine(leadOf(comparison))},
  "pools": ${list(pools)},
  "illegalUpdates": ${list(comparison.illegalUpdates.map(toEntry))}
}
`;
}
