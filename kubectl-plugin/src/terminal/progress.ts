import { isTerminal } from './colours.js';
import { harmless } from './harmless.js';

const quietMilliseconds = 1000;
const frameMilliseconds = 100;
const eraseLine = '\r\u001b[K';

/** One line on a terminal's stderr that appears once a run has lasted a second. */
export class Progress {
  private nextFrame = Date.now() + quietMilliseconds;
  private visible = false;

  /** It draws only when called, since synchronous work gives a timer no turn. */
  show(text: string): void {
    if (Date.now() < this.nextFrame || !isTerminal(process.stderr)) return;
    const width = process.stderr.columns || 80;
    process.stderr.write(eraseLine + harmless(text).slice(0, width - 1));
    this.nextFrame = Date.now() + frameMilliseconds;
    this.visible = true;
  }

  /** Call it before printing anything else, and at the end. */
  clear(): void {
    if (this.visible) process.stderr.write(eraseLine);
    this.visible = false;
  }
}
