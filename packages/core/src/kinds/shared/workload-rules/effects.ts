import {
  changeTo,
  deepEqual,
  type Finding,
  quote,
  quoteSome,
  startsWith,
  suggest,
} from '../../../model/index.js';
import type { Build } from '../render/build.js';
import type { RenderPlan } from '../render/render-plan.js';
import type { Origin } from '../render/rendering.js';
import type { ImageStep, Step } from '../render/steps.js';
import { relatedTo } from '../rule.js';

/** Finds the replicas and images that reach no pool's workload. */
export class Effects {
  private readonly tried = new Set<Step>();
  private readonly applied = new Set<Step>();
  private readonly lasting = new Set<Step>();

  constructor(
    private readonly plan: RenderPlan,
    private readonly source: Origin['source'],
  ) {}

  note({ steps, trail }: Build): void {
    for (const step of steps) this.tried.add(step);
    const edits = trail.filter((trace) => 'edit' in trace);
    for (const trace of edits) {
      const { step, edit } = trace;
      if (step.action === 'patch' || this.lasting.has(step)) continue;
      this.applied.add(step);
      const last = edits.findLast((other) => deepEqual(other.edit.path, edit.path));
      if (last === trace) this.lasting.add(step);
    }
  }

  findings(): Finding[] {
    const findings: Finding[] = [];
    for (const step of this.tried) {
      if (step.source !== this.source || this.lasting.has(step)) continue;
      if (step.action === 'image' && !this.applied.has(step)) {
        findings.push(this.unknownContainer(step));
      } else if ((step.action === 'image' || step.action === 'replicas') && this.isByName(step)) {
        const message = `This never takes effect: in each of its pools, a later tweak or a patch sets the ${step.action} again. Remove it, or put this tweak last.`;
        findings.push({ rule: 'tweak-without-effect', path: step.path, message });
      }
    }
    return findings;
  }

  /** A tweak that selects by label may be the default for pools that are yet to come. */
  private isByName({ path }: Step): boolean {
    const tweak = this.plan.tweaks[Number(path[3])];
    return tweak !== undefined && startsWith(path, tweak.path) && tweak.selector === undefined;
  }

  private unknownContainer({ container, containerPath: path }: ImageStep): Finding {
    const { containers = [], initContainers = [] } = this.plan.template.spec.template?.spec ?? {};
    const names = [...containers, ...initContainers].flatMap(({ name }) => name ?? []);
    const likely = suggest(container, names);
    const cause = `The template has no container called ${quote(container)}, so no image is changed.`;
    const choices = names.length > 0 ? `Use ${quoteSome(names, 'or')}.` : 'Name its containers.';
    const advice = likely ? `Did you mean ${quote(likely.word)}?` : choices;
    const list = [...this.plan.template.path, 'spec', 'template', 'spec', 'containers'];
    const related = relatedTo(this.plan, "The template's containers.", list);
    const message = `${cause} ${advice}`;
    const finding = { rule: 'unknown-container', path, message, related } as const;
    return likely?.certain ? { ...finding, repair: changeTo(path, likely.word) } : finding;
  }
}
