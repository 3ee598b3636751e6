import { findRevision, historyOf, type PastRevision } from '@yurt-toolkit/cluster/rollout';
import type { FieldChange } from '@yurt-toolkit/core/live';
import { isList, isObject } from '@yurt-toolkit/core/model';
import { toYaml } from '@yurt-toolkit/core/yaml';
import type { ExitStatus } from '../../cli/exit-status.js';
import type { HistoryOptions } from '../../definitions/rollout.js';
import { toJson } from '../../reporters/json-list.js';
import { identityOf } from '../../rollout/result.js';
import { forEachSubject } from '../../rollout/subjects.js';
import {
  aligned,
  colours,
  print,
  printNote,
  sanitize,
  sanitizeLines,
} from '../../terminal/index.js';

const mostChanges = 5;
const longestValue = 60;

export function run(args: string[], options: HistoryOptions): Promise<ExitStatus> {
  return forEachSubject(args, options, async (state) => {
    const history = historyOf(state);
    const chosen = options.revision ? findRevision(state, history, options.revision) : undefined;
    if (options.output === 'json') {
      await print(toJson({ ...identityOf(state), revisions: chosen ? [chosen] : history }));
    } else if (history.length === 0) {
      printNote(`${state.title} has no revision yet. If that lasts, run "kubectl yurt doctor".`);
    } else {
      const body = chosen ? formatRevision(chosen) : formatHistory(history);
      await print(`${colours.bold(state.title)}\n${sanitizeLines(body)}`);
    }
  });
}

function formatHistory(history: readonly PastRevision[]): string {
  const rows = history.flatMap(({ revision, name, isCurrent, pools, changes }) => {
    const lines = changes?.slice(0, mostChanges).map(describeChange) ?? [];
    if (changes && changes.length > mostChanges)
      lines.push(`and ${changes.length - mostChanges} more`);
    const [first = '', ...others] = lines;
    const number = `${revision}${isCurrent ? ' (current)' : ''}`;
    return [
      [number, name, String(pools.length), first],
      ...others.map((line) => ['', '', '', line]),
    ];
  });
  const table = aligned([['REVISION', 'NAME', 'POOLS', 'CHANGES'], ...rows]);
  return table.map((cells) => `${sanitize(cells.join('  ').trimEnd())}\n`).join('');
}

function formatRevision({ revision, name, created, pools, content }: PastRevision): string {
  return toYaml({ revision, name, created, pools, content });
}

function describeChange({ field, before, after }: FieldChange): string {
  // The way to the template is the same in every line.
  const short = field.replace(
    /^(workloadTemplate\.)?\w+Template\.(spec\.(template\.spec\.)?)?/,
    '',
  );
  if (before === undefined) return `${short}: added ${describeValue(after)}`;
  if (after === undefined) return `${short}: removed`;
  return `${short}: ${describeValue(before)} → ${describeValue(after)}`;
}

function describeValue(value: unknown): string {
  const isPlain = !isList(value) && !isObject(value) && /^\S+$/.test(String(value));
  if (isPlain) return String(value);
  const text = JSON.stringify(value);
  return text.length > longestValue ? `${text.slice(0, longestValue)}…` : text;
}
