import type { KindDefinition, ObjectShape, Target } from '@yurt-toolkit/schemas';
import { type Finding, limits, pastFindingLimit, type Path, quote } from '../../model/index.js';

/** The text of the scalar at a path as it was typed, such as `0644` for the number 420. */
export type Spelling = (path: Path) => string | undefined;

/** An object that the walk is inside. */
export interface Frame {
  readonly shape: ObjectShape;
  readonly value: Readonly<Record<string, unknown>>;
  /** The length of the path that leads to it. */
  readonly depth: number;
  readonly decodedByGo: boolean;
}

/** The state of one walk over a value. Its paths are those of the document as written. */
export class Walk {
  readonly findings: Finding[] = [];
  readonly path: (string | number)[] = [];
  readonly frames: Frame[] = [];
  sound = true;
  private surplus: Finding | undefined;
  /** The paths, as JSON, along which misplaced fields belong. */
  private readonly homes = new Set<string>();
  /** The written steps that stand for a step of the returned value, where the two differ. */
  private readonly detours = new Map<string, Path>();

  constructor(
    readonly target: Target,
    readonly definition: KindDefinition | undefined,
    readonly spelling: Spelling | undefined,
  ) {}

  get decodedByGo(): boolean {
    return this.frames.at(-1)?.decodedByGo ?? false;
  }

  here(...steps: Path): Path {
    return [...this.path, ...steps];
  }

  /** What a message calls the current value. */
  subject(): string {
    const key = this.path.findLast((step) => typeof step === 'string');
    if (key === undefined) return this.definition ? 'The document' : 'The value';
    return typeof this.path.at(-1) === 'number' ? `An item of ${quote(key)}` : quote(key);
  }

  /** Reports a fault after which the walk still knows what was meant. */
  report(finding: Finding): void {
    if (this.findings.length < limits.findingsPerCheck) {
      this.findings.push(finding);
    } else {
      this.surplus ??= pastFindingLimit(finding);
      this.sound = false;
    }
  }

  /** Reports a fault that leaves the value unfit for rules. */
  refuse(finding: Finding): void {
    this.report(finding);
    this.sound = false;
  }

  recordHome(home: Path): void {
    for (let length = 1; length <= home.length; length++) {
      this.homes.add(JSON.stringify(home.slice(0, length)));
    }
  }

  /** The findings, less those that call a field missing which was written at another level. */
  distinctFindings(): Finding[] {
    if (this.surplus !== undefined) return [...this.findings, this.surplus];
    if (this.homes.size === 0) return this.findings;
    return this.findings.filter(
      ({ rule, path }) => rule !== 'missing-field' || !this.homes.has(JSON.stringify(path)),
    );
  }

  recordDetour(meant: string | number, written: Path): void {
    this.detours.set(JSON.stringify(this.here(meant)), written);
  }

  writtenPath(path: Path): Path {
    if (this.detours.size === 0) return path;
    const written: (string | number)[] = [];
    for (const step of path) {
      written.push(...(this.detours.get(JSON.stringify([...written, step])) ?? [step]));
    }
    return written;
  }
}
