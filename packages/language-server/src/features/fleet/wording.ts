import { formatPath, isList, isObject } from '@yurt-toolkit/core/model';
import type { FleetColumn } from '../../protocol/index.js';
import type { Difference } from './differences.js';

/** What a title can do without, or can say in fewer words. */
const shortenings: readonly (readonly [RegExp, string])[] = [
  [/^spec\.template\.metadata\./, 'pod '],
  [/^(spec\.template\.spec|spec|metadata|resources)\./, ''],
  [/^env\[(.*)\](\.value)?$/s, 'env $1'],
];

export function columnFor({ steps }: Difference): FleetColumn {
  const [list, item] = steps.slice(3);
  const isInContainer = (list === 'containers' || list === 'initContainers') && steps.length > 5;
  const container = isInContainer && typeof item === 'object' ? item.item : undefined;
  const title = shortenings.reduce(
    (text, [long, short]) => text.replace(long, short),
    pathOf(container === undefined ? steps : steps.slice(5)),
  );
  return { title, container, path: pathOf(steps) };
}

function pathOf(steps: Difference['steps']): string {
  const texts = steps.map((step) =>
    typeof step === 'string' ? formatPath(['_', step]).slice(1) : `[${step.item}]`,
  );
  return texts.join('').replace(/^\./, '');
}

/** A value on one line, much as YAML's flow style has it. */
export function textOf(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (isList(value)) return `[${value.map(textOf).join(', ')}]`;
  if (!isObject(value)) return typeof value === 'string' && value ? value : JSON.stringify(value);
  const fields = Object.entries(value).filter(([, one]) => one !== undefined);
  return `{${fields.map(([key, one]) => `${key}: ${textOf(one) ?? ''}`).join(', ')}}`;
}
