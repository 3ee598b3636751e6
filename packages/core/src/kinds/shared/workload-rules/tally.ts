import { type Finding, formatPath, quoteSome } from '../../../model/index.js';
import { isError } from '../../catalogue.js';
import type { Blueprint } from '../render/blueprint.js';
import type { Origin } from '../render/rendering.js';
import type { Fault } from './blame.js';
import type { Case } from './cases.js';

interface Seen {
  readonly fault: Fault;
  readonly cases: Case[];
}

/** Makes one finding of a fault that several cases have, and says which pools it affects. */
export class Tally {
  private readonly seen = new Map<string, Seen>();

  constructor(
    private readonly blueprint: Blueprint,
    private readonly cases: readonly Case[],
    /** Faults with any other source are another resource's, or have a rule of their own. */
    private readonly source: Origin['source'],
  ) {}

  add(fault: Fault, where: Case): void {
    if (fault.source !== this.source) return;
    const key = `${fault.finding.rule} ${formatPath(fault.finding.path)}`;
    const seen = this.seen.get(key) ?? { fault, cases: [] };
    if (seen.cases.at(-1) !== where) seen.cases.push(where);
    this.seen.set(key, seen);
  }

  findings(): Finding[] {
    return Array.from(this.seen.values(), (seen) => this.findingFor(seen));
  }

  private findingFor({ fault, cases }: Seen): Finding {
    const { step } = fault;
    let { finding } = fault;
    const names = cases.flatMap(({ pools }) => pools.map(({ name }) => name));
    const isInPool = finding.path[1] === 'topology';
    if (names.length > 0 && !isInPool && (step || names.length < this.blueprint.pools.length)) {
      const noun = names.length === 1 ? 'pool' : 'pools';
      finding = { ...finding, message: `In ${noun} ${quoteSome(names)}: ${finding.message}` };
    }
    if (finding.rule === 'patch-does-not-apply' && step !== undefined) {
      // Where the patch does apply, adding the whole list or map would replace what is there.
      const users = this.cases.filter(({ steps }) => steps.includes(step));
      if (cases.length < users.length) finding = { ...finding, repair: undefined };
    }
    if (!isError(finding) || !this.isDoubtful(fault, cases)) return finding;
    const message = `${finding.message} If a tweak that selects by label takes care of this, give the NodePools as input.`;
    return { ...finding, message, severity: 'warning', repair: undefined };
  }

  /** Whether the fault might vanish if the pools' labels, and so all their tweaks, were known. */
  private isDoubtful({ finding, step }: Fault, cases: readonly Case[]): boolean {
    if (cases.some(({ pools }) => pools.some(({ entry }) => entry !== undefined))) return false;
    const selecting = this.blueprint.tweaks.filter(({ selector }) => selector !== undefined);
    if (step === undefined) return selecting.length > 0 && cases.length < this.cases.length;
    if (finding.rule !== 'patch-does-not-apply' && finding.path !== step.path) return false;
    const isEarlier = (index: number): boolean => index < Number(step.path[3]);
    return cases.every(({ steps }) =>
      selecting.some(
        ({ index, patches: [first] }) =>
          first !== undefined && !steps.includes(first) && isEarlier(index),
      ),
    );
  }
}
