import { describe, expect, it } from 'vitest';
import { diff, migrate, render, UserError, validate } from './index.js';

const labels = { app: 'web' };
const selector = { matchLabels: labels };
const containers = [{ name: 'web', image: 'nginx:1.27' }];
const workloadTemplate = {
  deploymentTemplate: {
    metadata: { labels },
    spec: { selector, template: { metadata: { labels }, spec: { containers } } },
  },
};
const resource = (version: string, kind: string, metadata: object, content: object) => ({
  apiVersion: `apps.openyurt.io/${version}`,
  kind,
  metadata,
  ...content,
});
const pool = (name: string, tier = 'edge') =>
  resource('v1beta2', 'NodePool', { name, labels: { tier } }, { spec: { type: 'Edge' } });
const nodepoolSelector = { matchLabels: { tier: 'edge' } };
const set = (name = 'web') =>
  resource(
    'v1beta1',
    'YurtAppSet',
    { name },
    { spec: { nodepoolSelector, workload: { workloadTemplate } } },
  );

describe('environments', () => {
  it.each([
    ['prod', 'staging'],
    ['clusters/eu', 'clusters/us'],
    ['prod/clusters/eu', 'prod/clusters/us'],
  ])('keep %s from the pools of %s, where nothing runs yet', (here, there) => {
    const files = {
      [`${here}/web.yaml`]: set(),
      [`${here}/pools.yaml`]: pool('here'),
      [`${there}/pools.yaml`]: pool('there'),
    };
    expect(render({ files }).objects).toMatchObject([
      { metadata: { labels: { 'apps.openyurt.io/pool-name': 'here' } } },
    ]);
  });

  it('let no change of a NodePool pass as harmless for a set that it does not serve', () => {
    const files = (tier: string) => ({
      files: {
        'infra/pools.yaml': pool('a', tier),
        'infra/agent.yaml': set('agent'),
        'apps/web.yaml': set(),
      },
    });
    expect(diff(files('edge'), files('egde')).notes.join()).toContain(
      'no NodePool for "YurtAppSet web"',
    );
  });

  it('refuse files that are not given by path', () => {
    expect(() => validate({ files: ['a.yaml'] })).toThrow(UserError);
    expect(() => validate({ files: new Map([['a.yaml', '']]) })).toThrow(UserError);
  });
});

describe('a migration', () => {
  const matchExpressions = [{ key: 'apps.openyurt.io/nodepool', operator: 'In', values: ['a'] }];
  const topology = { pools: [{ name: 'a', replicas: 1, nodeSelectorTerm: { matchExpressions } }] };
  const subject = resource(
    'v1alpha1',
    'YurtAppSet',
    { name: 'web' },
    { spec: { selector, workloadTemplate, topology } },
  );
  const naming = { apiVersion: subject.apiVersion, kind: 'YurtAppSet', name: 'web' };
  const entries = [{ pools: ['a'], items: [{ replicas: 5 }] }];
  const overrider = (content: object = { subject: naming }) =>
    resource('v1alpha1', 'YurtAppOverrider', { name: 'more' }, { ...content, entries });
  const migrated = (files) => migrate({ files }, { to: '1.7', openyurtVersion: '1.4' });

  it('takes an overrider from its own environment, and from no other', () => {
    const inProd = (folder: string) =>
      migrated({ 'prod/web.yaml': subject, [`${folder}/more.yaml`]: overrider() }).files[
        'prod/web.yaml'
      ];
    expect(inProd('prod/extras')).toContain('replicas: 5');
    expect(inProd('staging')).not.toContain('replicas: 5');
  });

  it.each([
    ['a misspelt subject', { 'more.yaml': overrider({ subjcet: naming }) }],
    ['a misspelt kind', { 'more.yaml': { ...overrider(), kind: 'YurtAppOverider' } }],
    ['an ignored file', { 'more.yaml': overrider(), '.yurt.yaml': 'ignore: [more.yaml]' }],
  ])('leaves a set whose overrider has %s', (_, others) => {
    const { outcomes } = migrated({ 'web.yaml': subject, ...others });
    expect(outcomes[0]).toMatchObject({
      subject: expect.stringContaining('"web"'),
      state: 'refused',
    });
  });
});
