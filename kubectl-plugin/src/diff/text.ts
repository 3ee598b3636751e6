import { titleOf } from '@yurt-toolkit/core/model';
import { withEnvironment } from '@yurt-toolkit/workspace/comparison';
import { describeStaging } from '../rollout/outline.js';
import { colours, sanitize } from '../terminal/index.js';
import { type Comparison, describeIllegal, leadOf, notesOf } from './comparison.js';
import { groupPools, listPools } from './groups.js';
import { maskedHunks } from './secrets.js';
import { formatHunks, tintHunks } from './unified.js';

const indent = ' '.repeat(11);

/** The outcome first, then each group of pools with its workload's change, then the objects. */
export function* textOf(comparison: Comparison): Generator<string> {
  const { resources, objects, illegalUpdates } = comparison;
  yield `${colours.bold(leadOf(comparison))}\n`;
  yield formatNotes(comparison);

  if (illegalUpdates.length > 0) yield `\n${colours.bold(colours.red('Illegal updates'))}\n`;
  for (const update of illegalUpdates) yield `  ${sanitize(describeIllegal(update))}\n`;

  for (const diff of resources) {
    const groups = groupPools(diff.pools);
    const title = sanitize(withEnvironment(titleOf(diff.resource), diff));
    if (groups.length > 0) yield `\n${colours.bold(title)}\n`;
    for (const group of groups) {
      const { change, note, hunks } = group;
      const details = [...(note ? [sanitize(note)] : []), ...tintHunks(hunks?.() ?? [])];
      yield `  ${change.padEnd(8)} ${listPools(group, sanitize)}\n`;
      yield details.map((line) => `${indent}${line}\n`).join('');
    }
    for (const line of describeStaging(diff, sanitize)) yield `  ${line}\n`;
  }

  for (const object of objects) {
    const name = withEnvironment(object.name, object);
    yield `\n${formatHunks(`old ${name}`, `new ${name}`, maskedHunks(object))}`;
  }
}

export function formatNotes(comparison: Comparison): string {
  return notesOf(comparison)
    .map((note) => `\n${sanitize(note)}\n`)
    .join('');
}
