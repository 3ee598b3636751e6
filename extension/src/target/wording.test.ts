import { expect, test } from 'vitest';
import { statusText } from './wording.js';

const setting = (value, source) => ({ value, source, choices: [] });

test.each([
  ['auto', 'default', ['1.7', '1.4'], 'OpenYurt 1.7, 1.4 (auto)'],
  ['auto', 'default', [], 'OpenYurt auto'],
  ['auto', 'file', ['1.7'], 'OpenYurt 1.7 (auto, .yurt.yaml)'],
  ['1.6', 'file', ['1.6'], 'OpenYurt 1.6 (.yurt.yaml)'],
  ['embedded', 'editor', ['embedded'], 'OpenYurt embedded'],
])('%s from the %s, judged by %j, reads "%s"', (value, source, judgedBy, text) => {
  const target = {
    openyurtVersion: setting(value, source),
    hasResources: true,
    judgedBy,
    notes: [],
  };
  expect(statusText({ ...target, kubernetesVersion: setting('1.34', 'default') })).toBe(text);
  expect(statusText({ ...target, kubernetesVersion: setting('1.30', 'editor') })).toBe(
    `${text} · Kubernetes 1.30`,
  );
});
