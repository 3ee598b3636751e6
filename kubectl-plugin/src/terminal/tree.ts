import { sanitize } from '@yurt-toolkit/core/model';

/** A row of cells, and the lines under it. */
export interface TreeBranch {
  readonly cells: readonly string[];
  readonly notes: readonly string[];
  /** For the second cell. */
  readonly tint?: (text: string) => string;
}

export function formatTree(branches: readonly TreeBranch[]): string[] {
  const rows = aligned(branches.map(({ cells }) => cells.map(sanitize)));
  return branches.flatMap(({ notes, tint = String }, index) => {
    const [fork, trunk] = index === branches.length - 1 ? ['└─', '  '] : ['├─', '│ '];
    const [name = '', word = '', ...rest] = rows[index] ?? [];
    const row = [name, tint(word), ...rest].join('  ');
    return [`${fork} ${row}`.trimEnd(), ...notes.map((note) => `${trunk}    ${sanitize(note)}`)];
  });
}

export function aligned(rows: readonly string[][]): string[][] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  }
  return rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
}
