import { verbFor } from '@yurt-toolkit/core/diff';
import { backticksAround, codeSpan, count, titleOf } from '@yurt-toolkit/core/model';
import { withEnvironment } from '@yurt-toolkit/workspace/comparison';
import { describeStaging } from '../rollout/outline.js';
import { sanitize } from '../terminal/index.js';
import { type Comparison, describeIllegal, leadOf, notesOf } from './comparison.js';
import { groupPools, listPools, type PoolGroup } from './groups.js';
import { maskedHunks } from './secrets.js';

/** GitHub refuses a comment of more than 65,536 characters. Each part keeps within its share. */
const bytesFor = { caveats: 4000, illegal: 12_000, pools: 16_000, stages: 4000, diffs: 12_000 };
const mostDiffLines = 60;
const longestLine = 600;

/** For a pull request's comment. Users' text is only ever inside code, where nothing is markup. */
export function markdownOf(comparison: Comparison): string {
  const { objects, illegalUpdates, caveats } = comparison;
  const groups = comparison.resources.flatMap((diff) => {
    const title = code(withEnvironment(titleOf(diff.resource), diff));
    return groupPools(diff.pools).map((group, index) => ({ title, group, isFirst: index === 0 }));
  });
  const edited = groups.filter(({ group }) => group.hunks);

  const illegal = within(
    bytesFor.illegal,
    illegalUpdates,
    (update) => `- ${code(describeIllegal(update))}\n`,
  );
  const pools = within(
    bytesFor.pools,
    groups,
    ({ title, group, isFirst }) => (isFirst ? `- **${title}**\n` : '') + poolItem(group),
  );
  const staged = comparison.resources.filter(({ staging }) => staging);
  const stages = within(bytesFor.stages, staged, (diff) => {
    const title = code(withEnvironment(titleOf(diff.resource), diff));
    return `- **${title}**: ${describeStaging(diff, code).join('\n  ')}\n`;
  });
  const workloadDiffs = within(bytesFor.diffs, edited, ({ title, group }) =>
    diffBlock(`${title}: ${listPools(group, code)}`, group.hunks?.() ?? []),
  );
  const objectDiffs = within(bytesFor.diffs, objects, (object) =>
    diffBlock(code(withEnvironment(object.name, object)), maskedHunks(object)),
  );
  const notes = [...caveats, ...notesOf(comparison)];
  return [
    `### ${leadOf(comparison)}\n`,
    within(bytesFor.caveats, notes, (note) => `> ${code(note)}\n\n`),
    illegal && `#### Illegal updates\n\n${illegal}`,
    pools && `#### Pools\n\n${pools}`,
    stages && `#### Stages\n\n${stages}`,
    folded('Changes to workloads', workloadDiffs),
    folded(count(objects.length, 'object changes', 'objects change'), objectDiffs),
  ]
    .filter((part) => part !== '')
    .join('\n');
}

function poolItem(group: PoolGroup): string {
  const { change, note, pools } = group;
  const outcome = `${count(pools.length, 'pool')} ${verbFor(change, pools.length)}`;
  return `  - ${outcome}: ${listPools(group, code)}${note ? `. ${prose(note)}` : ''}\n`;
}

/** A note may quote users' text. */
function prose(text: string): string {
  return /^[A-Za-z ,.']*$/.test(text) ? text : code(text);
}

/** Formats items for as long as they fit, and says how many did not. */
function within<T>(bytes: number, items: readonly T[], format: (item: T) => string): string {
  let text = '';
  for (const [index, item] of items.entries()) {
    const longer = text + format(item);
    if (Buffer.byteLength(longer) > bytes) {
      return `${text}\n_${items.length - index} more did not fit. Run the diff with \`-o text\` to see all._\n`;
    }
    text = longer;
  }
  return text;
}

function folded(summary: string, body: string): string {
  return body && `<details><summary>${summary}</summary>\n\n${body}\n</details>\n`;
}

function diffBlock(heading: string, hunks: readonly string[]): string {
  const lines = hunks.slice(0, mostDiffLines).map(clipped);
  const rest = hunks.length - lines.length;
  if (rest > 0) lines.push(`@@ ${count(rest, 'more line')} @@`);
  const body = lines.join('\n');
  const fence = backticksAround(body, 3);
  return `${heading}\n\n${fence}diff\n${body}\n${fence}\n\n`;
}

function code(text: string): string {
  return codeSpan(clipped(text));
}

function clipped(text: string): string {
  return sanitize(text.length > longestLine ? `${text.slice(0, longestLine)}…` : text);
}
