import { sanitize } from '@yurt-toolkit/core/model';
import { showStatusLine } from './output.js';
import { columnsOf, isTerminal, stderr } from './streams.js';

const quietSeconds = 1;
const frameSeconds = 0.1;
let nextFrame = quietSeconds;

/**
 * One line on a terminal's stderr, once the run has lasted a second. Any other output erases it.
 * It draws only when called, since synchronous work gives a timer no turn.
 */
export function showProgress(describe: () => string): void {
  if (!isTerminal(stderr) || process.uptime() < nextFrame) return;
  showStatusLine(sanitize(describe()).slice(0, columnsOf(stderr) - 1));
  nextFrame = process.uptime() + frameSeconds;
}

export function clearProgress(): void {
  showStatusLine('');
}

/** Shows the activity, and how long it has taken, until the work ends. */
export async function withProgress<T>(activity: string, work: Promise<T>): Promise<T> {
  const start = process.uptime();
  const describe = (): string => `${activity} (${Math.round(process.uptime() - start)} s)`;
  const timer = setInterval(() => showProgress(describe), frameSeconds * 1000);
  try {
    return await work;
  } finally {
    clearInterval(timer);
    clearProgress();
  }
}
