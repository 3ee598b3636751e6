const roundedUp = String(2 ** 63);
const stringOrRounded = new RegExp(
  String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.])-?${roundedUp}\b`,
  'g',
);

/** The ends of an int64 are read as ±2^63, which JavaScript would write as numbers past them. */
export function bodyText(body: unknown): string {
  const json = JSON.stringify(body);
  if (!json.includes(roundedUp)) return json;
  return json.replace(stringOrRounded, (found) => {
    if (found.startsWith('"')) return found;
    return String(found.startsWith('-') ? -(2n ** 63n) : 2n ** 63n - 1n);
  });
}
