import { stderr } from './channel.js';
import { harmless } from './harmless.js';
import { showStatusLine } from './output.js';

const quietMilliseconds = 1000;
const frameMilliseconds = 100;

/** One line on a terminal's stderr, once a run has lasted a second. Any other output erases it. */
export class Progress {
  private nextFrame = Date.now() + quietMilliseconds;

  /** It draws only when called, since synchronous work gives a timer no turn. */
  show(text: string): void {
    if (Date.now() < this.nextFrame || !stderr.isTerminal) return;
    showStatusLine(harmless(text).slice(0, stderr.columns - 1));
    this.nextFrame = Date.now() + frameMilliseconds;
  }

  clear(): void {
    showStatusLine('');
  }
}
