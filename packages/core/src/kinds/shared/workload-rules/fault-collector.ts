import { type Finding, formatPath, quoteSome } from '../../../model/index.js';
import { isError } from '../../catalogue.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { Origin } from '../render/rendering.js';
import { relatedTo } from '../rule.js';
import type { Fault } from './blame.js';
import type { PoolGroup } from './pool-groups.js';

interface Seen {
  readonly fault: Fault;
  readonly groups: PoolGroup[];
  /** Whether some group has the fault in other words than the first. */
  varies?: boolean;
}

/** Makes one finding of a fault that several groups have, and says which pools it affects. */
export class FaultCollector {
  private readonly seen = new Map<string, Seen>();

  constructor(
    private readonly plan: RenderPlan,
    private readonly groups: readonly PoolGroup[],
    /** Faults with any other source are another resource's, or have a rule of their own. */
    private readonly source: Origin['source'],
    /** Names the pools of a fault that all have too, and the one that its words are for. */
    private readonly namesAllPools = false,
  ) {}

  add(fault: Fault, group: PoolGroup): void {
    if (fault.source !== this.source) return;
    const key = `${fault.finding.rule} ${formatPath(fault.finding.path)}`;
    const seen = this.seen.get(key) ?? { fault, groups: [] };
    if (seen.groups.at(-1) !== group) seen.groups.push(group);
    seen.varies ||= seen.fault.finding.message !== fault.finding.message;
    this.seen.set(key, seen);
  }

  findings(): Finding[] {
    return [...this.seen.values()].map((seen) => this.findingFor(seen));
  }

  private findingFor({ fault, groups, varies }: Seen): Finding {
    const { step, inSubject = [] } = fault;
    let { finding } = fault;
    if (inSubject.length > 0) {
      const others = inSubject.flatMap(({ message, path }) => relatedTo(this.plan, message, path));
      finding = { ...finding, related: [...(finding.related ?? []), ...others] };
    }
    const names = groups.flatMap(({ pools }) => pools.map(({ name }) => name));
    const isInPool = finding.path[1] === 'topology';
    const isOfSome = step !== undefined || names.length < this.plan.pools.length;
    if (names.length > 0 && !isInPool && (isOfSome || this.namesAllPools)) {
      const noun = names.length === 1 ? 'pool' : 'pools';
      const hasExample = varies && this.namesAllPools && names.length > 1;
      const example = hasExample ? `, shown for ${quoteSome(names.slice(0, 1))}` : '';
      const message = `In ${noun} ${quoteSome(names)}${example}: ${finding.message}`;
      finding = { ...finding, message };
    }
    if (finding.rule === 'patch-does-not-apply' && step !== undefined) {
      // Where the patch does apply, adding the whole list or map would replace what is there.
      const users = this.groups.filter(({ steps }) => steps.includes(step));
      if (groups.length < users.length) finding = { ...finding, repair: undefined };
      const related = relatedTo(this.plan, 'The template.', this.plan.template.path);
      finding = { ...finding, related };
    }
    if (!isError(finding) || !this.isDoubtful(fault, groups)) return finding;
    const message = `${finding.message} If a tweak that selects by label takes care of this, give the NodePools as input.`;
    return { ...finding, message, severity: 'warning', repair: undefined };
  }

  /** Whether the fault might vanish if the pools' labels, and so all their tweaks, were known. */
  private isDoubtful({ finding, step }: Fault, groups: readonly PoolGroup[]): boolean {
    if (groups.some(({ pools }) => pools.some(({ entry }) => entry !== undefined))) return false;
    const selecting = this.plan.tweaks.filter(({ selector }) => selector !== undefined);
    if (step === undefined) return selecting.length > 0 && groups.length < this.groups.length;
    if (finding.rule !== 'patch-does-not-apply' && finding.path !== step.path) return false;
    const isEarlier = (index: number): boolean => index < Number(step.path[3]);
    return groups.every(({ steps }) =>
      selecting.some(
        ({ index, patches: [first] }) =>
          first !== undefined && !steps.includes(first) && isEarlier(index),
      ),
    );
  }
}
