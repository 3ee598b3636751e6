/** One figure of ours, beside what it is held against. */
export interface Row {
  readonly work: string;
  /** Empty for a count. */
  readonly unit: 's' | 'ms' | 'KiB' | 'MiB' | '';
  readonly ours: number;
  /** Absent where the bar is a fixed amount. `figure` is undefined if the peer is absent. */
  readonly against?: { readonly name: string; readonly figure: number | undefined };
  /** The most that is allowed: a ratio, or an amount if nothing is held against it. */
  readonly bar?: number;
}

export interface Options {
  readonly rounds: number;
  /** An empty folder, which is removed afterwards. */
  readonly scratch: string;
  /** The path of a peer's program. Says so if it is absent. */
  readonly findPeer: (name: 'kubeconform' | 'yaml-language-server') => string | undefined;
}

export function median(values: readonly number[]): number {
  return values.toSorted((left, right) => left - right)[values.length >> 1]!;
}

export async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Undefined if there is no bar, or nothing to compare with. */
export function holds({ ours, against, bar }: Row): boolean | undefined {
  if (bar === undefined) return undefined;
  if (against === undefined) return ours <= bar;
  return against.figure === undefined ? undefined : ours / against.figure <= bar;
}

/** As Markdown, for docs/performance.md. */
export function formatRows(rows: readonly Row[]): string {
  const lines = [
    ['Work', 'Ours', 'Against', 'Ratio', 'Bar', 'Holds'],
    Array<string>(6).fill('---'),
    ...rows.map(cellsOf),
  ];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function cellsOf(row: Row): string[] {
  const { work, unit, ours, against, bar } = row;
  const amount = (figure: number) =>
    `${figure.toFixed(unit === 's' ? 2 : Number(unit === 'ms' && figure < 20))} ${unit}`.trim();
  const result = holds(row);
  const answer = result ? 'yes' : 'no';
  const verdict = result === undefined ? '' : answer;
  if (against === undefined) return [work, amount(ours), '', '', bar ? amount(bar) : '', verdict];
  const { name, figure } = against;
  const peer = `${name}: ${figure === undefined ? 'absent' : amount(figure)}`;
  const ratio = figure === undefined ? '' : (ours / figure).toFixed(2);
  return [work, amount(ours), peer, ratio, `${bar ?? ''}`, verdict];
}
