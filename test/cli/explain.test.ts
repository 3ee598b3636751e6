import { expect, test } from 'vitest';
import { yurt } from '../harness/plugin.js';

const podSpec = 'yas.spec.workload.workloadTemplate.deploymentTemplate.spec.template.spec';

test.each([
  [['nodepool.spec.type'], /FIELD: +spec\.type <string>\nDEFAULT: +Edge\nVALUES: +Edge, Cloud\n/],
  [[podSpec], /^ {2}containers <\[\]Container> -required-\n {4}\w/m],
  [['yas.spec', '--api-version', 'v1alpha1'], /v1alpha1\n.*^ {2}topology </ms],
  [[`${podSpec}.hostUsers`, '--kubernetes-version=1.22'], /1\.25 and later, so not in the chosen/],
  [['unknown-field'], /^unknown-field \(error\)\n.*^Wrong.*^> .*^Right:.*yurt-ignore/ms],
  [[], /^Kinds\n.*yurtappset.*^ {2}unknown-field +error +\w/ms],
  [['field-conflict'], /--force-conflicts/],
])('explains %j', async (args, expected) => {
  const { status, stdout } = await yurt(['explain', ...args]);
  expect(status).toBe(0);
  expect(stdout).toMatch(expected);
});

test.each([
  ['unknown-feild', 'Did you mean "unknown-field"?'],
  ['yas.spec.pool', 'Did you mean yurtappset.spec.pools?'],
  ['constructor', 'is not an OpenYurt kind'],
])('refuses %s', async (subject, message) => {
  const { status, stderr } = await yurt(['explain', subject]);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
});
