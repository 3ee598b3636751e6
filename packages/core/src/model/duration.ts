const unitMilliseconds: Readonly<Record<string, number>> = { ms: 1, s: 1e3, m: 60e3, h: 3600e3 };
const part = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;

/** Reads `30s`, `5m` or `1h30m`, as milliseconds. Undefined if it is none of that form. */
export function parseDuration(text: string): number | undefined {
  if (text === '' || text.replaceAll(part, '') !== '') return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(part)) {
    total += Number(amount) * (unitMilliseconds[unit] ?? 0);
  }
  return Math.ceil(total);
}

/** The reverse, in whole seconds. */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  const parts = {
    h: Math.floor(seconds / 3600),
    m: Math.floor(seconds / 60) % 60,
    s: seconds % 60,
  };
  const written = Object.entries(parts).map(([unit, amount]) => (amount ? `${amount}${unit}` : ''));
  return written.join('') || '0s';
}
