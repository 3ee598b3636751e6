// How a RolloutPlan spreads a resource's restarts, in each format of `diff`.
import type { ResourceDiff, Staging } from '@yurt-toolkit/core/diff';
import { cutShort, joinWords } from '@yurt-toolkit/core/model';
import { describeLeastTime, describeStage } from '../rollout/outline.js';

/** A sentence, and then a line for each stage. `name` makes a user's word safe for the format. */
export function describeStaging(
  { staging }: ResourceDiff,
  name: (word: string) => string,
): string[] {
  if (staging === undefined) return [];
  const stages = staging.outline?.stages.filter(({ pools }) => pools.length > 0) ?? [];
  const lines = stages.map((stage, index) => {
    const pools = name(joinWords(cutShort(stage.pools), 'and'));
    return `${index + 1}. ${name(stage.name)}: ${describeStage(stage)} (${pools})`;
  });
  return [leadOf(staging, `the plan ${name(staging.plan)}`), ...lines];
}

function leadOf({ outline, isRevert, isPaused }: Staging, plan: string): string {
  if (isRevert) return 'This is the last completed revision, so the updated pools return at once.';
  if (outline === undefined) return `The restarts follow ${plan}, whose stages are not known here.`;
  const when = isPaused ? ', once the rollout is resumed' : '';
  return `The restarts follow ${plan}${when}. ${describeLeastTime(outline)}`;
}
