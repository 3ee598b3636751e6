import {
  changeTo,
  type Finding,
  type Json,
  limits,
  pastFindingLimit,
  type Path,
  quote,
  removal,
  type Repair,
  type Report,
  type RuleId,
  setTo,
} from '../model/index.js';
import {
  type Behaviour,
  behavioursOf,
  newestServer,
  type ValidationOptions,
} from './behaviours.js';

type Step = Path[number];
type Details = Omit<Finding, 'rule' | 'path' | 'message'>;

interface Root {
  readonly path: Path;
  readonly options: ValidationOptions;
  readonly behaviours: ReadonlySet<Behaviour>;
  readonly report: Report;
  findings: number;
}

/** A field of the object being checked. Its path is only put together when a fault is reported. */
export class Field {
  private constructor(
    private readonly root: Root,
    private readonly parent?: Field,
    private readonly step?: Step,
  ) {}

  static of(path: Path, report: Report, options: ValidationOptions = newestServer): Field {
    return new Field({ path, options, behaviours: behavioursOf(options), report, findings: 0 });
  }

  at(step: Step, second?: Step, third?: Step): Field {
    const child = new Field(this.root, this, step);
    return second === undefined ? child : child.at(second, third);
  }

  get path(): Path {
    const { parent, step } = this;
    return parent === undefined || step === undefined ? this.root.path : [...parent.path, step];
  }

  /** The name of the field, or of the list that holds the item. */
  get key(): string {
    if (typeof this.step === 'string') return this.step;
    return this.path.findLast((step) => typeof step === 'string') ?? 'value';
  }

  /** False for a webhook, which never sees the pods and claims that a spec leads to. */
  get judgesPods(): boolean {
    return this.root.options.webhook !== true;
  }

  has(behaviour: Behaviour): boolean {
    return this.root.behaviours.has(behaviour);
  }

  /** Calls `check` on each item of the list at `field`. */
  each<T>(
    key: string,
    items: readonly T[] | undefined,
    check: (item: T, field: Field) => void,
  ): void {
    if (items === undefined) return;
    const list = this.at(key);
    let index = 0;
    for (const item of items) check(item, list.at(index++));
  }

  report(rule: RuleId, message: string, details?: Details): void {
    this.add({ rule, path: this.path, message, ...details });
  }

  add(finding: Finding): void {
    const before = this.root.findings++;
    if (before < limits.findingsPerCheck) this.root.report(finding);
    else if (before === limits.findingsPerCheck) this.root.report(pastFindingLimit(finding));
  }

  /** Runs a check, and says whether it reported nothing. */
  passes(check: () => void): boolean {
    const before = this.root.findings;
    check();
    return this.root.findings === before;
  }

  missing(advice = 'Give it a value.'): void {
    this.report('missing-field', `${quote(this.key)} is required. ${advice}`);
  }

  setTo(value: Json, title: string): Repair {
    return setTo(this.path, value, title);
  }

  changeTo(value: string | number | boolean): Repair {
    return changeTo(this.path, value);
  }

  removal(): Repair {
    return removal(this.path, `Remove ${quote(this.key)}`);
  }
}
