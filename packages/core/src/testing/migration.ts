import { expect } from 'vitest';
import { migrated, problems, resourcesOf } from './index.js';
import { textOf } from './workloads.js';

export const inPod = (spec: object) => ({ patch: { spec: { template: { spec } } } });

/** The result, which must validate and be its own migration. */
export function migrate(resources: object[], to = '1.7', options = {}) {
  const file = migrated(textOf(...resources), to, options);
  expect(file.diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(problems(file.after, { openyurt: to }).filter((found) => found.includes('error'))).toEqual(
    [],
  );
  expect(migrated(file.after, to).after).toBe(file.after);
  const result = resourcesOf(file.after, { openyurt: to }).at(-1);
  return {
    result,
    tweaks: result.spec.workload?.workloadTweaks,
    pod: result.spec.workload?.workloadTemplate.deploymentTemplate?.spec.template.spec,
    notes: file.outcomes.flatMap(({ notes }) => notes).join('\n'),
    warnings: file.diagnostics.map(({ message }) => message).join('\n'),
  };
}

/** Each error as its rule, its line's text and its message. Nothing may have changed. */
export function refusals(resources: object[], to = '1.7') {
  const text = textOf(...resources);
  const { after, diagnostics } = migrated(text, to);
  expect(after).toBe(text);
  return diagnostics
    .map(({ rule, line, message }) => `${rule} | ${text.split('\n')[line - 1].trim()} | ${message}`)
    .join('\n');
}
