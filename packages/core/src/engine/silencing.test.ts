import { describe, expect, it } from 'vitest';
import { createScope } from '../kinds/index.js';
import { defaultSettings } from '../model/index.js';
import { check, fixed, problems } from '../testing/index.js';
import { readDocument } from '../yaml/index.js';
import { checkObject } from './index.js';

const pool = (ignored: string) => `apiVersion: apps.openyurt.io/v1beta1
kind: NodePool
metadata:
  name: porto
  annotations:
    yurt-toolkit/ignore: ${ignored}
spec:
  type: Edge
  labelz: {}
`;

describe('the annotation yurt-toolkit/ignore', () => {
  const rulesIn = (text: string) => problems(text).map((found) => found.split(' ')[2]);
  const [warning = '', error = ''] = rulesIn(pool('nothing'));

  it('silences the rules that it lists, with their repairs, in its own resource', () => {
    expect(error).toBe('unknown-field');
    expect(rulesIn(pool(error))).toEqual([warning]);
    const silent = pool(`${warning}, ${error}`);
    expect(rulesIn(silent)).toEqual([]);
    expect(fixed(silent)).toBe(silent);
    expect(rulesIn(`${silent}---\n${pool('nothing').replace('porto', 'faro')}`)).toHaveLength(2);
  });

  it('silences faults of the text too', () => {
    expect(rulesIn(`${pool('nothing')}  type: Edge\n`)).toContain('duplicate-key');
    expect(rulesIn(`${pool('duplicate-key')}  type: Edge\n`)).not.toContain('duplicate-key');
  });

  it('silences no error in an object on a cluster', () => {
    const { value } = readDocument(pool(`${warning},${error}`));
    const { findings } = checkObject(value, defaultSettings, { scope: createScope([]) });
    expect(findings.map(({ rule }) => rule)).toEqual([error]);
  });
});

it('names the template that Helm made a document from', () => {
  const text = `---\r\n# Source: shop/templates/pool.yaml\r\n${pool('nothing')}---\n${pool('x')}`;
  const [first, , third] = check(text);
  expect(first?.source).toBe('shop/templates/pool.yaml');
  expect(first?.message).toMatch(/^In shop\/templates\/pool.yaml: /);
  expect(third?.source).toBeUndefined();
});
