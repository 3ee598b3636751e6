import { describe, expect, it } from 'vitest';
import { applyDefaults, fix, LimitError, render, UserError, validate } from '../index.js';

const set = `apiVersion: apps.openyurt.io/v1beta1
kind: YurtAppSet
metadata: {name: web}
spec:
  pools: [porto, osaka]
  workload:
    workloadTemplate:
      deploymentTemplate:
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
`;
const misspelt = set.replace('image:', 'imgae:');
const pool = { apiVersion: 'apps.openyurt.io/v1beta2', kind: 'NodePool', metadata: { name: 'a' } };

describe('the public API', () => {
  it('validates and repairs', () => {
    expect(validate(misspelt, { file: 'set.yaml' }).diagnostics).toMatchObject([
      { file: 'set.yaml', line: 16, column: 19, severity: 'error', rule: 'unknown-field' },
    ]);
    expect(validate(misspelt, { rules: { 'unknown-field': 'off' } }).diagnostics).toEqual([]);
    expect(fix(misspelt)).toMatchObject({ text: set, diagnostics: [] });
  });

  it('refuses an unknown version, and text past a limit', () => {
    expect(() => validate(set, { openyurtVersion: '9' })).toThrow(UserError);
    expect(() => validate('['.repeat(500) + ']'.repeat(500))).toThrow(LimitError);
  });

  it('renders a workload for each pool, and none after an error', () => {
    const inPool = (name: string) => ({
      metadata: { labels: { 'apps.openyurt.io/pool-name': name } },
    });
    expect(render(set).objects).toMatchObject([inPool('porto'), inPool('osaka')]);
    expect(render(misspelt)).toMatchObject({ objects: [], diagnostics: [{ line: 16 }] });
  });

  it('defaults a copy, and never guesses at a wrong field', () => {
    expect(applyDefaults(pool)).toMatchObject({ spec: { type: 'Edge', leaderReplicas: 1 } });
    expect(pool).not.toHaveProperty('spec');
    expect(() => applyDefaults({ ...pool, spec: { tpye: 'Edge' } })).toThrow('spec.tpye');
    expect(() => applyDefaults({ apiVersion: 'v1', kind: 'Pod' })).toThrow('not an OpenYurt');
  });
});

it('an object that contains itself is past the limit on nesting', () => {
  const spec = { labels: {} };
  spec.labels = spec;
  const pool = { apiVersion: 'apps.openyurt.io/v1beta2', kind: 'NodePool', metadata: {}, spec };
  expect(() => applyDefaults(pool)).toThrow(LimitError);
});
