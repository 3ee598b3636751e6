import { expect, test } from 'vitest';
import { parseSettingsFile } from './settings-file.js';

const parse = (text: string) => parseSettingsFile('.yurt.yaml', text).settings;

test.each([
  ['kubernetesVersion: 1.30', { kubernetes: 30 }],
  ['kubernetesVersion: 1.20 # old', { kubernetes: 20 }],
  ['kubernetesVersion: "v1.29.4"', { kubernetes: 29 }],
  ['# Ours\r\n---\r\nopenyurtVersion: 1.6\r\n', { openyurt: '1.6' }],
  ['{"openyurtVersion": "embedded"}', { openyurt: 'embedded' }],
  ['rules:\n  missing-field: off', { rules: { 'missing-field': 'off' } }],
  ['rules:\n  missing-field: "off"', { rules: { 'missing-field': 'off' } }],
  ['rules:\n  missing-field: warning\nignore:\n', { rules: { 'missing-field': 'warning' } }],
])('reads %j', (text, settings) => {
  expect(parse(text)).toMatchObject(settings);
});

test('a file of comments sets nothing', () => {
  expect(parse('# Nothing yet\n')).toEqual({});
});

test.each([
  [
    '\nopenYurtVersion: 1.6',
    '2:1: "openYurtVersion" is not a setting. Did you mean "openyurtVersion"?',
  ],
  ['__proto__: 1', '1:1: "__proto__" is not a setting. Use openyurtVersion'],
  ['openyurtVersion: 1.30', '1:18: "1.30" is not a known OpenYurt version'],
  ['kubernetesVersion: 1.3', '1:20: "1.3" is not a known Kubernetes version'],
  [
    'rules:\n  missing-feild: off',
    '2:3: "missing-feild" is not a rule. Did you mean "missing-field"?',
  ],
  ['rules:\n  missing-field: on', '2:18: Set "missing-field" to error, warning, info or off.'],
  ['rules: [missing-field]', '1:1: "rules" must map rule ids'],
  ['ignore: vendor', '1:1: "ignore" must be a list'],
  ['ignore: ["{a,b}.yaml"]', '1:10: "{a,b}.yaml" is not a supported pattern'],
  ['environments: { prod: {} }', '1:1: "environments" must be a list'],
  ['environments:\n  - path: prod', '2:5: "path" is not a setting. Did you mean "paths"?'],
  ['environments:\n  - nodepools: a', '2:5: An environment needs "paths"'],
  ['environments:\n  - paths: [a, "b/*"]', '2:16: This must be the path of a folder'],
  ['environments:\n  - paths: a\n    kubernetesVersion: 1.3', '3:24: "1.3" is not a known'],
  ['- a', '1:1: Settings must be a map'],
  ['rules: {}\n---\nignore: []', '3:1: Settings are one document'],
  ['rules: {', '1:'],
])('refuses %j', (text, message) => {
  expect(() => parse(text)).toThrow(`.yurt.yaml:${message}`);
});
