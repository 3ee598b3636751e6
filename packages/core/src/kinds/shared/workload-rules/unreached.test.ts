import type { Resource, Runtime } from '@yurt-toolkit/schemas';
import { expect, it } from 'vitest';
import { checkObject } from '../../../engine/index.js';
import { defaultSettings } from '../../../model/index.js';
import { createScope } from '../../index.js';

const labels = { app: 'web' };
const selecting = { nodepoolSelector: { matchLabels: { tier: 'edge' } } };
/** Only the server refuses it, and only in a pod. */
const spacedImage = { image: ' web:1' };

function severities(choice: object, container: object, openyurt: Runtime, complete: boolean) {
  const containers = [{ name: 'web', image: 'web:1', ...container }];
  const template = { metadata: { labels }, spec: { containers } };
  const deploymentTemplate = { spec: { selector: { matchLabels: labels }, template } };
  const resource = {
    apiVersion: 'apps.openyurt.io/v1beta1',
    kind: 'YurtAppSet',
    metadata: { name: 'web' },
    spec: { ...choice, workload: { workloadTemplate: { deploymentTemplate } } },
  } as Resource;
  const scope = createScope([{ resource, target: { openyurt, kubernetes: 34 } }], { complete });
  const { findings } = checkObject(resource, { ...defaultSettings, openyurt }, { scope });
  return findings.filter(({ path }) => path.includes('containers')).map(({ severity }) => severity);
}

it.each<[string, string, object, object, Runtime, boolean]>([
  ['warning', 'names no pool', {}, spacedImage, '1.7', false],
  ['warning', 'selects no pool of the cluster', selecting, spacedImage, '1.7', true],
  ['error', 'selects pools that were not given', selecting, spacedImage, '1.7', false],
  ['error', 'names a pool that was not given', { pools: ['a'] }, spacedImage, '1.7', false],
  ['error', "OpenYurt's webhook refuses", {}, { name: 'Not Valid' }, '1.7', true],
  ['error', 'our webhook refuses', {}, spacedImage, 'embedded', true],
])('a bad template is one %s in a set that %s', (severity, _, ...given) => {
  expect(severities(...given)).toEqual([severity]);
});
