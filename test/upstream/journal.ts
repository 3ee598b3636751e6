import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** All that a manager was seen to do, kept for later runs. Runs side by side may share it. */
export class Journal<T> {
  private readonly entries: Map<string, T | null>;

  constructor(private readonly file: string) {
    mkdirSync(dirname(file), { recursive: true });
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    this.entries = new Map(lines.map((line) => JSON.parse(line)));
  }

  /** Whether it was tried, even with no outcome. */
  has(key: string): boolean {
    return this.entries.has(key);
  }

  get(key: string): T | undefined {
    return this.entries.get(key) ?? undefined;
  }

  set(key: string, outcome: T | undefined): void {
    this.entries.set(key, outcome ?? null);
    appendFileSync(this.file, `${JSON.stringify([key, outcome])}\n`);
  }
}
