import { embeddedKinds } from '@yurt-toolkit/schemas';
import { describe, expect, it } from 'vitest';
import { managersAmong, runsKind } from './manager.js';

function kindsRunBy(tag: string, args: string[] = [], { replicas = 1, status = {} } = {}) {
  const containers = [{ name: 'main', image: `example.com:5000/yurt-manager${tag}`, args }];
  const deployment = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'manager', uid: '1', resourceVersion: '1', generation: 2 },
    spec: { replicas, template: { spec: { containers } } },
    status,
  };
  const [manager] = managersAmong([deployment]);
  return embeddedKinds.filter((kind) => runsKind(manager!, kind)).join(' ');
}

const all = 'NodePool YurtAppSet YurtAppDaemon PlatformAdmin';

describe("the kinds that OpenYurt's manager runs", () => {
  it.each([
    [':v1.3.4', 'NodePool YurtAppSet YurtAppDaemon'],
    [':v1.6.1', all],
    [':v1.7.0', 'NodePool YurtAppSet PlatformAdmin'],
    [':v1.7.0@sha256:17', 'NodePool YurtAppSet PlatformAdmin'],
    [':latest', all],
    [':v1.70.0', all],
    ['@sha256:17', all],
    ['', all],
  ])('follow the release in %j, and are all where it is unknown', (tag, kinds) => {
    expect(kindsRunBy(tag)).toBe(kinds);
  });

  it.each([
    [['--controllers=-nodelifecycle,*'], all],
    [['--controllers=*,-yurt-app-set-controller'], 'NodePool YurtAppDaemon PlatformAdmin'],
    [['--controllers', 'nodepool', '--controllers=yurtappset'], 'NodePool YurtAppSet'],
    [['--controllers=yurtappset,-yurtappset'], 'YurtAppSet'],
    [['--controllers=-fromthefuture,-nodepool,*'], 'YurtAppSet YurtAppDaemon PlatformAdmin'],
    [['--controllers=$(CONTROLLERS)'], all],
  ])('follow the flags %j', (args, kinds) => {
    expect(kindsRunBy(':v1.6.1', args)).toBe(kinds);
  });

  it('include what 1.3 is told to leave out after "*"', () => {
    expect(kindsRunBy(':v1.3.4', ['--controllers=-nodepool,*,-yurtappset'])).toBe(
      'YurtAppSet YurtAppDaemon',
    );
  });

  it.each([
    [1, { observedGeneration: 1, replicas: 1, updatedReplicas: 1 }, all],
    [1, { observedGeneration: 2, replicas: 2, updatedReplicas: 1 }, all],
    [1, { observedGeneration: 2, replicas: 1, updatedReplicas: 1 }, 'NodePool'],
    [0, { observedGeneration: 2, replicas: 1, updatedReplicas: 1 }, all],
    [0, { observedGeneration: 2 }, ''],
  ])('are all until earlier pods are gone: %i wanted, %j', (replicas, status, kinds) => {
    expect(kindsRunBy(':v1.6.1', ['--controllers=nodepool'], { replicas, status })).toBe(kinds);
  });
});
