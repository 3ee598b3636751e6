import { indentOf, type Line } from './outline.js';

/** How a document is indented, in columns. */
export interface Style {
  /** From a key to the keys under it. */
  readonly step: number;
  /** From a key to the dashes under it. */
  readonly listStep: number;
  /** From a dash to its item. */
  readonly dashWidth: number;
}

const usualStep = 2;
const widestStep = 8;

export function styleOf(lines: readonly Line[]): Style {
  const steps: number[] = [];
  const listSteps: number[] = [];
  const dashWidths: number[] = [];
  lines.forEach((line, index) => {
    if (line.literalIndent !== undefined || line.key === undefined) return;
    if (line.dashes.length === 1) dashWidths.push(line.column - indentOf(line));
    const next = lines[index + 1];
    if (line.form !== 'none' || next === undefined) return;
    (next.dashes.length > 0 ? listSteps : steps).push(indentOf(next) - line.column);
  });
  const step = commonest(steps, 1) ?? usualStep;
  return {
    step,
    listStep: commonest(listSteps, 0) ?? step,
    dashWidth: commonest(dashWidths, usualStep) ?? usualStep,
  };
}

function commonest(widths: readonly number[], narrowest: number): number | undefined {
  let best: number | undefined;
  let bestCount = 0;
  for (let width = narrowest; width <= widestStep; width++) {
    const count = widths.filter((other) => other === width).length;
    if (count > bestCount) [best, bestCount] = [width, count];
  }
  return best;
}
