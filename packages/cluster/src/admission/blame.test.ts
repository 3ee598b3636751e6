import { withValue } from '@yurt-toolkit/core/kubernetes';
import { formatPath } from '@yurt-toolkit/core/model';
import { describe, expect, it } from 'vitest';
import { complaintsIn, pathMeantBy } from './blame.js';

const containers = [
  { name: 'web', image: 'example.com/web:1', resources: { limits: { cpu: '4' } } },
  { name: 'proxy', image: 'envoy:latest', securityContext: { privileged: true } },
];
const workload = {
  kind: 'Deployment',
  metadata: { name: 'web-east', labels: { app: 'web' } },
  spec: {
    replicas: 9,
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { hostNetwork: true, containers } },
  },
};
const pod = 'spec.template.spec';

function blame(words: string, more: object = {}): string[] {
  const suspects = { workload, isAboutPod: false, isWritten: () => true, ...more };
  return complaintsIn(words).map((complaint) => formatPath(pathMeantBy(complaint, suspects)));
}

describe('the value that a refusal is about', () => {
  it.each([
    [
      'rule autogen-tag failed at path /spec/template/spec/containers/1/image/',
      `${pod}.containers[1].image`,
    ],
    [
      'rule limits failed at path /spec/template/spec/containers/1/resources/limits/',
      `${pod}.containers[1]`,
    ],
    ['spec.template.spec.hostNetwork: not here', `${pod}.hostNetwork`],
    [
      '[repos] container <proxy> has an invalid image repo <envoy:latest>',
      `${pod}.containers[1].image`,
    ],
    [
      '[limits] container <web> cpu limit <4> is higher than <2>',
      `${pod}.containers[0].resources.limits.cpu`,
    ],
    [
      '[probes] Container <web> in your <Deployment> has no <readinessProbe>',
      `${pod}.containers[0]`,
    ],
    ['Privileged mode is disallowed', `${pod}.containers[1].securityContext.privileged`],
    ['at most 5 replicas', 'spec.replicas'],
    ['[owner] you must provide labels: {"owner"}', 'metadata.labels'],
    ['use our registry', `${pod}.containers`],
    ['no', 'spec.template'],
  ])('is found in "%s"', (words, path) => expect(blame(words)).toEqual([path]));

  it("is found from a pod's own path", () => {
    const words = 'failed at path /spec/containers/0/image/';
    expect(blame(words, { isAboutPod: true })).toEqual([`${pod}.containers[0].image`]);
  });

  it('is the one that an admitted workload lacks, where the words say nothing', () => {
    const innocent = withValue(
      workload,
      ['spec', 'template', 'spec', 'containers', 1, 'image'],
      'envoy:1',
    );
    expect(blame('no', { innocent })).toEqual([`${pod}.containers[1].image`]);
  });

  it('is found for each of several complaints', () => {
    const kyverno =
      "a: x: 'failed at path /spec/replicas/' b: y: 'failed at path /spec/template/spec/hostNetwork/'";
    const gatekeeper = '[few] too many replicas [network] hostNetwork is not allowed';
    for (const words of [kyverno, gatekeeper]) {
      expect(blame(words)).toEqual(['spec.replicas', `${pod}.hostNetwork`]);
    }
  });
});
