import { count, groupBy, quoteSome } from '../model/index.js';

export interface Cause {
  /** Absent if it concerns the whole resource. */
  readonly pool?: string | undefined;
  readonly message: string;
}

const mostCausesShown = 3;

/** Each cause once, with the pools that it concerns. */
export function describeCauses(failures: readonly Cause[]): string {
  const sorted = failures.toSorted((left, right) => byText(left.pool, right.pool));
  const causes = [...groupBy(sorted, ({ message }) => [message])].map(([message, alike]) => {
    const pools = alike.flatMap(({ pool }) => pool ?? []);
    const subject = `${pools.length === 1 ? 'Pool' : 'Pools'} ${quoteSome(pools)}: `;
    return pools.length === 0 ? message : subject + message;
  });
  const hidden = causes.splice(mostCausesShown);
  if (hidden.length > 0) causes.push(`And ${count(hidden.length, 'more cause')}.`);
  return causes.join(' ');
}

function byText(left = '', right = ''): number {
  return Number(left > right) - Number(left < right);
}
