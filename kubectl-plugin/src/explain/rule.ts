import { catalogue } from '@yurt-toolkit/core/engine';
import type { RuleFixture, RuleId } from '@yurt-toolkit/core/model';
import examples from 'bundled:rule-examples';
import { colours, sanitize } from '../terminal/index.js';
import { wrap } from './wrap.js';

export function formatRule(id: RuleId): string {
  const { severity, summary, explanation } = catalogue[id];
  const example = examples[id];
  const silencing = `To silence one place, write "# yurt-ignore: ${id}" on or above its line. To change the severity, set it under "rules" in .yurt.yaml.`;
  return [
    `${colours.bold(id)} (${severity})\n`,
    wrap(summary, 2),
    wrap(explanation, 2),
    ...(example ? formatExample(example) : []),
    ...(example?.migrate ? [] : [wrap(silencing, 0)]),
  ].join('\n');
}

function formatExample(example: RuleFixture): string[] {
  const { bold, red } = colours;
  const { wrong, right, lines, openyurt, kubernetes, update, cluster, migrate } = example;
  const circumstances = [
    update && 'as an update of the right one',
    cluster && 'on a cluster that holds nothing else',
    openyurt && `for OpenYurt ${openyurt}`,
    kubernetes && `for Kubernetes ${kubernetes}`,
    migrate && `under "migrate --to ${migrate}"`,
  ].filter(Boolean);
  const listing = (text: string, marked: readonly number[]): string[] =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => sanitize(line.replaceAll('\t', '→')))
      .map((line, index) => (marked.includes(index + 1) ? red(`> ${line}`) : `  ${line}`));
  return [
    [bold(`${['Wrong', ...circumstances].join(', ')}:`), ...listing(wrong, lines), ''].join('\n'),
    [bold('Right:'), ...listing(right, []), ''].join('\n'),
  ];
}
